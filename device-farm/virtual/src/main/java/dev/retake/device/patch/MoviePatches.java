package dev.retake.device.patch;

import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.graphics.Canvas;
import android.graphics.Movie;
import dev.retake.device.reflect.NamedArguments;
import dev.retake.device.reflect.Replaces;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Replaces the native GIF player with one that stands still at the first picture.
 *
 * <p>Android: {@code Movie} in frameworks/base/graphics/java/android/graphics/Movie.java.
 */
@SuppressWarnings("deprecation") // Apps still use it.
final class MoviePatches {
  private static final String MOVIE = "android.graphics.Movie#";
  private static final Map<Movie, Bitmap> PICTURES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private MoviePatches() {}

  @Replaces(MOVIE + "decodeStream")
  static Movie decode(InputStream in) {
    Bitmap picture = BitmapFactory.decodeStream(in);
    Movie movie = picture == null ? null : NamedArguments.make(Movie.class, "nativeMovie", 1L);
    PICTURES.put(movie, picture);
    return movie;
  }

  @Replaces(MOVIE + "decodeByteArray")
  static Movie decode(byte[] bytes, int from, int length) {
    return decode(new ByteArrayInputStream(bytes, from, length));
  }

  @Replaces(MOVIE + "width")
  static int width(Movie movie) {
    return PICTURES.get(movie).getWidth();
  }

  @Replaces(MOVIE + "height")
  static int height(Movie movie) {
    return PICTURES.get(movie).getHeight();
  }

  @Replaces(MOVIE + "draw")
  static void draw(Movie movie, Canvas canvas, float x, float y) {
    canvas.drawBitmap(PICTURES.get(movie), x, y, null);
  }
}

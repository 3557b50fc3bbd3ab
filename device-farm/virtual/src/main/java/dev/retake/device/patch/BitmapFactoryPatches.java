package dev.retake.device.patch;

import android.content.res.AssetManager;
import android.graphics.BitmapFactory;
import android.graphics.ImageDecoder;
import android.graphics.Rect;
import dev.retake.device.reflect.NamedArguments;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;
import java.awt.image.BufferedImage;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import javax.imageio.ImageIO;

/**
 * Decodes a GIF's first picture by converting it to a PNG. Android decodes GIFs, and Robolectric's
 * graphics library does not.
 *
 * <p>Android: {@code BitmapFactory#decodeStream} in
 * frameworks/base/graphics/java/android/graphics/BitmapFactory.java; {@code
 * ImageDecoder#createFromAsset} in
 * frameworks/base/graphics/java/android/graphics/ImageDecoder.java.
 */
final class BitmapFactoryPatches {
  private static final byte[] MAGIC = {'G', 'I', 'F', '8'};

  private BitmapFactoryPatches() {}

  @Replaces("android.graphics.BitmapFactory#decodeStream")
  static Object decodeStream(
      InputStream in, Rect padding, BitmapFactory.Options options, Original decode)
      throws Throwable {
    // Looking ahead must not move a mark that the app has set. An asset's mark has no limit to
    // lose.
    if (in != null && !(in instanceof Peekable || in instanceof AssetManager.AssetInputStream)) {
      return BitmapFactory.decodeStream(new Peekable(in), padding, options);
    }
    return in != null && isNext(in)
        ? BitmapFactory.decodeStream(asPng(in), padding, options)
        : decode.call();
  }

  @Replaces("android.graphics.BitmapFactory#decodeByteArray")
  static Object decodeBytes(
      byte[] bytes, int from, int length, BitmapFactory.Options options, Original decode)
      throws Throwable {
    InputStream in = new ByteArrayInputStream(bytes, from, length);
    return from >= 0 && isNext(in) ? BitmapFactory.decodeStream(in, null, options) : decode.call();
  }

  @Replaces("android.graphics.ImageDecoder#createFromAsset")
  static Object decodeAsset(InputStream in, ImageDecoder.Source source, Original decode)
      throws Throwable {
    return isNext(in)
        ? NamedArguments.call(
            ImageDecoder.class, "createFromStream", "is", asPng(in), "source", source)
        : decode.call();
  }

  private static boolean isNext(InputStream in) {
    try {
      in.mark(MAGIC.length);
      boolean found = Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
      in.reset();
      return found;
    } catch (IOException unreadable) {
      return false;
    }
  }

  /**
   * Converts a GIF. The result is empty for a damaged one, which the decoder then refuses in its
   * own way.
   */
  private static InputStream asPng(InputStream gif) {
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    try {
      BufferedImage picture = ImageIO.read(gif);
      if (picture != null) {
        ImageIO.write(picture, "png", png);
      }
    } catch (IOException damaged) {
      png.reset();
    }
    return new ByteArrayInputStream(png.toByteArray());
  }

  private static final class Peekable extends BufferedInputStream {
    Peekable(InputStream in) {
      super(in, MAGIC.length);
    }
  }
}

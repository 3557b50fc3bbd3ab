package dev.retake.device.window;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.PixelFormat;
import android.graphics.Rect;
import android.media.Image;
import android.media.ImageReader;
import dev.retake.device.link.Level;
import java.util.function.Consumer;

/** Where frames are drawn. Its native memory is never freed, so one serves the JVM's whole life. */
final class FrameBuffer {
  static final Rasterizer RASTERIZER =
      Level.API >= 29 ? new Rasterizer.WithRenderer() : new Rasterizer.WithSurface();

  private static ImageReader target;

  /** The renderer writes the host's own byte order, whatever the format says. Null until tried. */
  private static Boolean blueFirst;

  private FrameBuffer() {}

  /** Gives RGBA rows. */
  static byte[] render(Rect size, Display display, Consumer<Canvas> drawing) {
    if (target == null
        || target.getWidth() != size.width()
        || target.getHeight() != size.height()) {
      resize(size, display);
    }
    if (blueFirst == null) {
      blueFirst = read(canvas -> canvas.drawColor(Color.BLUE), new byte[4])[0] != 0;
    }
    byte[] rgba = read(drawing, new byte[size.width() * size.height() * 4]);
    boolean swaps = blueFirst;
    for (int i = 0; swaps && i < rgba.length; i += 4) {
      byte blue = rgba[i];
      rgba[i] = rgba[i + 2];
      rgba[i + 2] = blue;
    }
    return rgba;
  }

  private static byte[] read(Consumer<Canvas> drawing, byte[] pixels) {
    RASTERIZER.draw(drawing);
    try (Image image = target.acquireNextImage()) {
      image.getPlanes()[0].getBuffer().get(0, pixels);
    }
    return pixels;
  }

  private static void resize(Rect size, Display display) {
    ImageReader old = target;
    target = ImageReader.newInstance(size.width(), size.height(), PixelFormat.RGBA_8888, 1);
    RASTERIZER.aimAt(target.getSurface(), display);
    if (old != null) {
      old.close();
    }
  }
}

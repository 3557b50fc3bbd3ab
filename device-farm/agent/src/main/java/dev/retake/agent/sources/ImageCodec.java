package dev.retake.agent.sources;

import android.graphics.ImageFormat;
import android.graphics.Rect;
import android.media.Image;
import android.media.ImageReader;
import android.os.Build;
import android.os.SystemClock;
import java.nio.ByteBuffer;

/** Turns Camera2's images into bytes and back: NV21 for YUV, and else the first plane as it is. */
final class ImageCodec {
  private ImageCodec() {}

  static byte[] bytesOf(Image image) {
    Image.Plane[] planes = image.getPlanes();
    if (image.getFormat() != ImageFormat.YUV_420_888) {
      byte[] bytes = new byte[planes[0].getBuffer().remaining()];
      planes[0].getBuffer().duplicate().get(bytes);
      return bytes;
    }
    int width = image.getWidth();
    int height = image.getHeight();
    byte[] nv21 = new byte[Nv21Frame.size(width, height)];
    gather(planes[0], width, height, nv21, 0, 1);
    gather(planes[2], width / 2, height / 2, nv21, width * height, 2);
    gather(planes[1], width / 2, height / 2, nv21, width * height + 1, 2);
    return nv21;
  }

  /**
   * Returns an image of these bytes, or null where an app may not subclass {@code Image}. Its
   * constructor is hidden. See {@code Image#Image} in
   * frameworks/base/media/java/android/media/Image.java.
   */
  static Image imageOf(ImageReader reader, byte[] bytes) {
    return Build.VERSION.SDK_INT >= 28 ? new ByteImage(reader, bytes) : null;
  }

  private static void gather(
      Image.Plane plane, int width, int height, byte[] to, int start, int stride) {
    ByteBuffer from = plane.getBuffer();
    int rowStride = plane.getRowStride();
    int pixelStride = plane.getPixelStride();
    for (int y = 0, at = start; y < height; y++) {
      for (int x = 0; x < width; x++, at += stride) {
        to[at] = from.get(y * rowStride + x * pixelStride);
      }
    }
  }

  private static final class ByteImage extends Image {
    private final ImageReader reader;
    private final Plane[] planes;
    private final long timestamp = SystemClock.elapsedRealtimeNanos();

    ByteImage(ImageReader reader, byte[] bytes) {
      this.reader = reader;
      int width = reader.getWidth();
      int pixels = width * reader.getHeight();
      if (reader.getImageFormat() == ImageFormat.YUV_420_888) {
        planes =
            new Plane[] {
              new BytePlane(bytes, 0, pixels, width, 1),
              new BytePlane(bytes, pixels + 1, pixels / 2 - 1, width, 2),
              new BytePlane(bytes, pixels, pixels / 2 - 1, width, 2)
            };
      } else {
        int pixelStride = reader.getImageFormat() == ImageFormat.JPEG ? 0 : bytes.length / pixels;
        planes =
            new Plane[] {
              new BytePlane(
                  bytes,
                  0,
                  bytes.length,
                  pixelStride == 0 ? 0 : bytes.length / reader.getHeight(),
                  pixelStride)
            };
      }
    }

    @Override
    public int getFormat() {
      return reader.getImageFormat();
    }

    @Override
    public int getWidth() {
      return reader.getWidth();
    }

    @Override
    public int getHeight() {
      return reader.getHeight();
    }

    @Override
    public long getTimestamp() {
      return timestamp;
    }

    @Override
    public int getTransform() {
      return 0;
    }

    @Override
    public int getScalingMode() {
      return 0;
    }

    @Override
    public Rect getCropRect() {
      return new Rect(0, 0, getWidth(), getHeight());
    }

    @Override
    public Plane[] getPlanes() {
      return planes;
    }

    @Override
    public void close() {}
  }

  private static final class BytePlane extends Image.Plane {
    private final ByteBuffer buffer;
    private final int rowStride;
    private final int pixelStride;

    BytePlane(byte[] bytes, int offset, int length, int rowStride, int pixelStride) {
      buffer = ByteBuffer.allocateDirect(length).put(bytes, offset, length);
      buffer.rewind();
      this.rowStride = rowStride;
      this.pixelStride = pixelStride;
    }

    @Override
    public int getRowStride() {
      return rowStride;
    }

    @Override
    public int getPixelStride() {
      return pixelStride;
    }

    @Override
    public ByteBuffer getBuffer() {
      return buffer;
    }
  }
}

package dev.retake.agent.util;

import android.util.Base64;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Helpers for byte streams, files and Base64. */
public final class Bytes {
  /** The most bytes in a line, so that a stream with no line feed cannot fill the app's memory. */
  private static final int MAX_LINE_BYTES = 32 << 20;

  private Bytes() {}

  public static String text(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  /** Reads a line, and returns it without its line feed. */
  public static byte[] line(InputStream from) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = from.read(); next != '\n'; next = from.read()) {
      if (next < 0 || line.size() > MAX_LINE_BYTES) {
        throw new EOFException("unexpected end of stream");
      }
      line.write(next);
    }
    return line.toByteArray();
  }

  /**
   * Copies up to {@code most} bytes, and returns how many. That is fewer only at the end of the
   * stream.
   */
  public static long copy(InputStream from, OutputStream to, long most) throws IOException {
    byte[] buffer = new byte[8192];
    long copied = 0;
    while (copied < most) {
      int count = from.read(buffer, 0, (int) Math.min(buffer.length, most - copied));
      if (count < 0) {
        break;
      }
      to.write(buffer, 0, count);
      copied += count;
    }
    return copied;
  }

  public static byte[] read(InputStream from, long most) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    copy(from, all, most);
    return all.toByteArray();
  }

  public static byte[] read(File file, long most) throws IOException {
    InputStream from = new FileInputStream(file);
    try {
      return read(from, most);
    } finally {
      from.close();
    }
  }

  /** Writes a file, and makes its folder too. */
  public static void write(File file, byte[] content) throws IOException {
    file.getParentFile().mkdirs();
    OutputStream to = new FileOutputStream(file);
    try {
      to.write(content);
    } finally {
      to.close();
    }
  }

  public static byte[] decode(String base64) {
    return Base64.decode(base64, Base64.DEFAULT);
  }

  public static String encode(byte[] bytes) {
    return Base64.encodeToString(bytes, Base64.NO_WRAP);
  }
}

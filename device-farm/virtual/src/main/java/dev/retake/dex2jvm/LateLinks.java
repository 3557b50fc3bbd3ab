package dev.retake.dex2jvm;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * Settles the constants that depend on the platform, so that one translation serves every device.
 *
 * <p>A translated class ends with a list of them: for each, the offsets of the constant and of a
 * class's name; then the index of {@link NeverThrown}'s name, and the length of the list.
 */
final class LateLinks {
  /** Tells what a name stands for on this device. */
  enum Found {
    CLASS,
    INTERFACE,
    NOTHING
  }

  private LateLinks() {}

  static void settle(byte[] classFile, Function<String, Found> find) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(classFile);
    int end = classFile.length - 4;
    char neverThrown = bytes.getChar(end);
    for (int link = end - 8 * bytes.getChar(end + 2); link < end; link += 8) {
      int constant = bytes.getInt(link);
      int name = bytes.getInt(link + 4) + 1;
      var text = new DataInputStream(new ByteArrayInputStream(classFile, name, end - name));
      Found found = find.apply(text.readUTF());
      if (classFile[constant] == ConstantPool.CLASS) {
        // ART passes over a handler whose class is missing. The JVM would throw on reaching it.
        if (found == Found.NOTHING) {
          bytes.putChar(constant + 1, neverThrown);
        }
      } else if (found == Found.INTERFACE) {
        // A dex does not say whether a static method is an interface's. The JVM insists on it.
        classFile[constant] = ConstantPool.INTERFACE_METHOD;
      }
    }
  }
}

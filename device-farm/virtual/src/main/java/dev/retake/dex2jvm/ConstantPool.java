package dev.retake.dex2jvm;

import java.io.DataInputStream;
import java.io.IOException;

/** Describes the layout of a class file's constant pool. */
final class ConstantPool {
  /** The number of entries is at this byte, after the magic number and the version. */
  static final int COUNT_OFFSET = 8;

  static final int UTF8 = 1;
  static final int CLASS = 7;
  static final int INTERFACE_METHOD = 11;

  private ConstantPool() {}

  /** Returns how many indices an entry takes. */
  static int slots(int tag) {
    return tag == 5 || tag == 6 ? 2 : 1;
  }

  /**
   * Returns the size of the entry whose tag has just been read. For text, this reads the length.
   */
  static int contentSize(int tag, DataInputStream in) throws IOException {
    return switch (tag) {
      case UTF8 -> in.readUnsignedShort();
      case CLASS, 8, 16, 19, 20 -> 2;
      case 15 -> 3;
      case 5, 6 -> 8;
      default -> 4;
    };
  }
}

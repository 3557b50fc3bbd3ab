package dev.retake.dex2jvm;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Moves the app's own classes out of {@code java.*}, where ART allows them and the JVM does not.
 */
final class ForbiddenNames {
  private static final String PREFIX = "$";
  private static final Pattern NAME = Pattern.compile("(?<=^|L)java/[^;<]+");

  private final Set<String> internalNames;

  ForbiddenNames(Set<String> internalNames) {
    this.internalNames = internalNames;
  }

  /** Returns the name under which a class is defined, given the app's name for it. */
  String definedName(String name) {
    return name.startsWith("java.") && internalNames.contains(name.replace('.', '/'))
        ? PREFIX + name
        : name;
  }

  /** Returns the app's name for a class, given the name under which it is defined. */
  String appName(String name) {
    String moved = name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name;
    return definedName(moved).equals(name) ? moved : name;
  }

  byte[] rename(byte[] classFile) throws IOException {
    if (internalNames.isEmpty()) {
      return classFile;
    }
    var in = new DataInputStream(new ByteArrayInputStream(classFile));
    var renamed = new ByteArrayOutputStream(classFile.length);
    var out = new DataOutputStream(renamed);
    out.write(in.readNBytes(ConstantPool.COUNT_OFFSET));
    int count = in.readUnsignedShort();
    out.writeShort(count);
    for (int left = count - 1; left > 0; ) {
      int tag = in.readUnsignedByte();
      out.write(tag);
      if (tag == ConstantPool.UTF8) {
        out.writeUTF(rename(in.readUTF()));
      } else {
        out.write(in.readNBytes(ConstantPool.contentSize(tag, in)));
      }
      left -= ConstantPool.slots(tag);
    }
    in.transferTo(out);
    return renamed.toByteArray();
  }

  private String rename(String text) {
    return NAME.matcher(text)
        .replaceAll(name -> internalNames.contains(name.group()) ? "\\" + PREFIX + "$0" : "$0");
  }
}

package dev.retake.device.zygote;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lists where the restored fields of an object, or the static ones of a class, lie.
 *
 * @param references the offset of each reference
 * @param bytes the offset of each byte of each primitive
 */
record FieldLayout(long[] references, long[] bytes) {
  private static final ClassValue<FieldLayout> OF_INSTANCES =
      new ClassValue<>() {
        @Override
        protected FieldLayout computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> up = type; up != null; up = up.getSuperclass()) {
            for (Field field :
                SnapshotScope.isRestored(up) ? up.getDeclaredFields() : new Field[0]) {
              if (!Modifier.isStatic(field.getModifiers())) {
                fields.add(field);
              }
            }
          }
          return of(fields);
        }
      };

  static FieldLayout ofInstances(Class<?> type) {
    return OF_INSTANCES.get(type);
  }

  /**
   * Returns the layout of a class's static fields. A final field is left out if nothing can change
   * in it.
   */
  static FieldLayout ofStatics(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      boolean isPlain = field.getType().isPrimitive() || field.getType() == String.class;
      boolean counts = !Modifier.isFinal(field.getModifiers()) || !isPlain;
      if (Modifier.isStatic(field.getModifiers()) && counts) {
        fields.add(field);
      }
    }
    return of(fields);
  }

  boolean isEmpty() {
    return references.length + bytes.length == 0;
  }

  private static FieldLayout of(List<Field> fields) {
    long[] references = new long[fields.size()];
    long[] bytes = new long[fields.size() * Long.BYTES];
    int referenceCount = 0;
    int byteCount = 0;
    for (Field field : fields) {
      long offset = UnsafeAccess.offset(field);
      if (!field.getType().isPrimitive()) {
        references[referenceCount++] = offset;
      }
      for (int i = 0; i < primitiveSize(field.getType()); i++) {
        bytes[byteCount++] = offset + i;
      }
    }
    return new FieldLayout(
        Arrays.copyOf(references, referenceCount), Arrays.copyOf(bytes, byteCount));
  }

  private static int primitiveSize(Class<?> type) {
    return switch (type.getName()) {
      case "boolean", "byte" -> 1;
      case "char", "short" -> 2;
      case "int", "float" -> 4;
      case "long", "double" -> 8;
      default -> 0;
    };
  }
}

package android.os;

/** This stands for a later Android's version of a class. */
public class Debug {
  public static void later() {}
}

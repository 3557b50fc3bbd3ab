package android.os;

/** This stands for a class of a later Android. */
public class Later {}

/**
 * Loads the translated app, and holds the classes that translated code calls. It uses nothing but
 * the JDK.
 */
package dev.retake.dex2jvm;

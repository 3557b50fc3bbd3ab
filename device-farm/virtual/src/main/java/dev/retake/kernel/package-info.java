/**
 * Keeps simulated time and runs the app's threads one at a time. The patched JDK calls it, so it is
 * on the boot class path and may use nothing but the JDK.
 */
package dev.retake.kernel;

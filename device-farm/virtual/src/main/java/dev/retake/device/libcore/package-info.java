/**
 * Makes the JDK answer like Android's Java library. The translator points the app's calls here, as
 * {@code redirects.txt} lists them.
 */
package dev.retake.device.libcore;

/** Holds the JVM's entry points, and wires the other packages into a device. Nothing imports it. */
package dev.retake.device.boot;

/** Weaves probes into the app's code, to report its coverage and trace its threads. */
package dev.retake.device.probe;

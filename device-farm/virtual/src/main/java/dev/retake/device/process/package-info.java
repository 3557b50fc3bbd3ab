/** Tells which threads are the app's, and ends its process. */
package dev.retake.device.process;

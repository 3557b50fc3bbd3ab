/** Decides whether a failure is the app's crash or something that this device lacks. */
package dev.retake.device.crash;

/** Decides which classes the app can see, and keeps its class loader. */
package dev.retake.device.loader;

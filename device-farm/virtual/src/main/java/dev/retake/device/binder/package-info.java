/** Carries calls between the app and the system services, in place of Android's binder. */
package dev.retake.device.binder;

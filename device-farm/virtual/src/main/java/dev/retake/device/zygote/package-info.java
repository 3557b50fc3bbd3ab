/** Saves the platform's static state and restores it, so that one JVM can be many processes. */
package dev.retake.device.zygote;

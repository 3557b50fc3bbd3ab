/** Implements the port on a real device, where the host comes over adb. */
package dev.retake.agent.phone;

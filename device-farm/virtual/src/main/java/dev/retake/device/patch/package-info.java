/**
 * Replaces framework methods that need native code or hardware. A new class of patches is added to
 * {@link AllPatches}.
 */
package dev.retake.device.patch;

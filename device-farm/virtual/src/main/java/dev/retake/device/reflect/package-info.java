/**
 * Reaches the framework's hidden members on every API level, and declares how a patch is marked.
 * Its caches outlast a process.
 */
package dev.retake.device.reflect;

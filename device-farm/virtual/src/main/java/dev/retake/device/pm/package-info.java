/**
 * Installs the app, and answers for its package, components and permissions, like Android's package
 * manager.
 */
package dev.retake.device.pm;

/** Supplies Android's security providers and its key store. */
package dev.retake.device.crypto;

/** Takes the app's connections to the host's proxy. */
package dev.retake.device.network;

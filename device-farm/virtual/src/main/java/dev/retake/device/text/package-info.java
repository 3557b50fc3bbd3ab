/** Notes where text is drawn, so that the host can hide private text in frames. */
package dev.retake.device.text;

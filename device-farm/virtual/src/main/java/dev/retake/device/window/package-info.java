/** Places, draws and sends input to windows, like Android's window manager. */
package dev.retake.device.window;

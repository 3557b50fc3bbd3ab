/** Runs the app for the host: its main thread, the agent's port, and input on a bare device. */
package dev.retake.device.control;

/** Tracks the app's windows, and reads them as a screen tree. */
package dev.retake.agent.screen;

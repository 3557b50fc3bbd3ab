/** Plays the host's touches, keys and text into the app. */
package dev.retake.agent.input;

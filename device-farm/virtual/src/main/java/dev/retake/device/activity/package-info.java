/** Keeps tasks and drives the activity lifecycle, like Android's activity task manager. */
package dev.retake.device.activity;

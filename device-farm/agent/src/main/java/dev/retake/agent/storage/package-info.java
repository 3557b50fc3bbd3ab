/** Saves, restores and reports the app's stored data. */
package dev.retake.agent.storage;

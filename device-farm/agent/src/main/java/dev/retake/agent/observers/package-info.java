/**
 * Reports what the app shows without changing it: toasts, string resources, snapshots and watches.
 */
package dev.retake.agent.observers;

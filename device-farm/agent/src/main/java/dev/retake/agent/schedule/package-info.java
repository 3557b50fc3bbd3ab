/** Records the order of the app's events, keeps a replay in that order, and flips races. */
package dev.retake.agent.schedule;

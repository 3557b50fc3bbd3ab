/** Journals a person's touches, keys and text. */
package dev.retake.agent.record;

/** Provides what every source builds on: recorded events, step markers, codecs and dispatch. */
package dev.retake.agent.streams;

package dev.retake.port;

/**
 * Marks a task with which the agent calls one of the app's listeners in a source's place, such as a
 * replayed sensor event. A back end that traces the app's messages tells those apart by this.
 */
public interface SourceCallback {}

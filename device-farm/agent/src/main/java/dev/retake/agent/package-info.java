/**
 * Holds the provider that starts the agent in an app, with the port that fits how it was started.
 */
package dev.retake.agent;

/**
 * Defines the interface between the agent and a back end. Rewritten APKs link against it, so its
 * names must stay as they are.
 */
package dev.retake.port;

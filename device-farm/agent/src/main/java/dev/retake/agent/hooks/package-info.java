/** Defines what the rewriter's stubs call, and the listener that hears of each intercepted call. */
package dev.retake.agent.hooks;

/** Holds helpers that know nothing of the rest of the agent. */
package dev.retake.agent.util;

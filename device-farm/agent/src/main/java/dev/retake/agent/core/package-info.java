/** Assembles the agent's parts, and answers the host's requests. */
package dev.retake.agent.core;

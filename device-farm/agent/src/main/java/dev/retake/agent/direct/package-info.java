/** Performs an explorer's actions by calling widgets and lifecycle methods directly. */
package dev.retake.agent.direct;

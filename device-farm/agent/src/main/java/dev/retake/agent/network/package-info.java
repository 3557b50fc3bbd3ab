/** Records, replays and guards the app's HTTP traffic, whichever client it uses. */
package dev.retake.agent.network;

/** Records and replays each source but the network, such as sensors, location and the clock. */
package dev.retake.agent.sources;

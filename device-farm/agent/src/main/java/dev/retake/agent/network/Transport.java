package dev.retake.agent.network;

import java.io.IOException;

/** Sends one request to the real server. */
interface Transport {
  Response send() throws IOException;
}

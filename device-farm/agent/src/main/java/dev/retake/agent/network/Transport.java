package dev.retake.agent.network;

import java.io.IOException;

/** The way to the real server for one request. */
interface Transport {
  Response send() throws IOException;
}

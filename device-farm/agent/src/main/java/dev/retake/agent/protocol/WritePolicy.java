package dev.retake.agent.protocol;

/** What becomes of a request that may change something on a server, during a search. */
public enum WritePolicy {
  /** It fails, as with no network. */
  REFUSED,
  /** It is never answered, as by a slow server. */
  STALLED,
  /** It is sent, since a script of the user's own is playing. */
  SCRIPTED,
}

package dev.retake.agent.core;

import android.app.Application;
import dev.retake.agent.hooks.Hooks;
import dev.retake.agent.network.NetworkSource;
import dev.retake.agent.protocol.Cue;
import dev.retake.agent.protocol.Feed;
import dev.retake.agent.protocol.StreamPlan;
import dev.retake.agent.schedule.ScheduleSource;
import dev.retake.agent.sources.AudioSource;
import dev.retake.agent.sources.BroadcastSource;
import dev.retake.agent.sources.CameraSource;
import dev.retake.agent.sources.ClockSource;
import dev.retake.agent.sources.ContentSource;
import dev.retake.agent.sources.IntentSource;
import dev.retake.agent.sources.LocationSource;
import dev.retake.agent.sources.RandomSource;
import dev.retake.agent.sources.SensorSource;
import dev.retake.agent.sources.SharedFileSource;
import dev.retake.agent.sources.SystemServiceSource;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.streams.StreamDispatcher;
import dev.retake.port.Port;

/**
 * Creates the sources of one process as the host's plan says, and passes steps and feeds to them.
 */
public final class Streams {
  public final StreamContext context;
  public final ScheduleSource schedule;

  final NetworkSource network;
  private final StreamDispatcher dispatcher;
  private final Port port;

  private Streams(Application app, Port port, StreamPlan plan) {
    this.port = port;
    context = new StreamContext(app, port, plan);
    dispatcher = new StreamDispatcher(context);
    schedule = new ScheduleSource(context);
    network = new NetworkSource(context);
    ClockSource clock = new ClockSource(context);
    Source[] all = {
      clock,
      new RandomSource(context),
      new SensorSource(context),
      new LocationSource(context, clock),
      new CameraSource(context),
      new AudioSource(context),
      network,
      new IntentSource(context),
      new BroadcastSource(context),
      new SystemServiceSource(context),
      new ContentSource(context),
      new SharedFileSource(context),
      schedule
    };
    for (Source source : all) {
      add(source);
    }
  }

  /** Adds a source. It must be called before the app's own code runs. */
  public void add(Source source) {
    dispatcher.add(source);
  }

  /**
   * Creates the sources and starts intercepting. It must be called on the main thread, before the
   * app's own code runs.
   */
  public static Streams open(Application app, Port port, StreamPlan plan) {
    Streams streams = new Streams(app, port, plan);
    if (streams.context.records) {
      streams.context.emit("process", "start", "");
    }
    streams.dispatcher.announceStep();
    for (Feed feed : plan.feeds) {
      streams.dispatcher.feed(feed);
    }
    Hooks.setListener(streams.dispatcher);
    return streams;
  }

  /** Waits until the events of earlier steps have run, and then makes this the current step. */
  public void beginStep(final Cue cue) {
    schedule.awaitEarlierSteps(port, cue.step);
    port.runOnMain(
        new Runnable() {
          @Override
          public void run() {
            dispatcher.startStep(cue);
          }
        });
  }

  public void feed(final Feed feed) {
    port.runOnMain(
        new Runnable() {
          @Override
          public void run() {
            dispatcher.feed(feed);
          }
        });
  }

  public void reportReplayedCounts() {
    context.emitReplayedCounts();
  }
}

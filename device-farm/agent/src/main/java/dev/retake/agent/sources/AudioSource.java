package dev.retake.agent.sources;

import android.media.AudioRecord;
import android.os.SystemClock;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.protocol.Feed;
import dev.retake.agent.streams.EventReader;
import dev.retake.agent.streams.RecordedEvent;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.util.Bytes;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Records and replays what {@code AudioRecord} reads, as one run of bytes, and the file that a
 * recorder leaves.
 */
public final class AudioSource extends Source {
  /** The largest file that is recorded, since it goes through the app's memory whole. */
  private static final long MAX_FILE_BYTES = 32 << 20;

  private static final String SAMPLES = "samples";
  private static final String FILE = "file";

  private final Map<Object, File> outputs =
      Collections.synchronizedMap(new WeakHashMap<Object, File>());
  private final EventReader events;
  private ByteBuffer unread = ByteBuffer.allocate(0);
  private volatile PcmAudio fed;
  private long began;
  private long framesRead;

  public AudioSource(StreamContext context) {
    super(context, "audio");
    events = new EventReader(context.file(name + ".push"), context.marker().step);
  }

  @Override
  protected void before(Call call) {
    if (call.hook.name.equals("startRecording")) {
      began = SystemClock.uptimeMillis();
      framesRead = 0;
      // What an earlier take left unread is not of this one.
      unread.position(unread.limit());
      while (replays && events.peek() != null && events.peek().step < context.marker().step) {
        events.next();
      }
    } else if (call.hook.name.equals("read")
        && call.argument(0) != null
        && (replays || fed != null)) {
      read(call, (AudioRecord) call.receiver, new SampleBuffer(call));
    } else if (call.hook.name.equals("getMaxAmplitude") && fed != null) {
      call.answer(fed.peak());
    } else if (call.hook.name.equals("getMaxAmplitude")) {
      replayOutcome(call, callKey(call));
    } else if (call.hook.name.equals("setOutputFile")) {
      Object output = call.argument(0);
      if (output instanceof FileDescriptor) {
        context.notice(name, "what a MediaRecorder writes to a descriptor is not recorded");
      } else if (output != null) {
        outputs.put(call.receiver, new File(output.toString()));
      }
    }
  }

  @Override
  protected void after(Call call) throws IOException {
    if (call.hook.name.equals("read") && call.thrown() == null && (Integer) call.result() > 0) {
      byte[] bytes = new SampleBuffer(call).get((Integer) call.result());
      pace((AudioRecord) call.receiver, bytes.length);
      record("push", SAMPLES, null, bytes);
    } else if (call.hook.name.equals("getMaxAmplitude")) {
      recordOutcome(call, callKey(call));
    } else if (call.hook.name.equals("stop") && outputs.containsKey(call.receiver)) {
      File output = outputs.remove(call.receiver);
      RecordedEvent event = replays ? answers.current(FILE) : null;
      if (event != null || fed != null) {
        Bytes.write(output, event == null ? fed.wav() : event.bytes());
        context.countReplayed(name);
      }
      if (context.records && output.isFile() && output.length() <= MAX_FILE_BYTES) {
        record("answer", FILE, null, Bytes.read(output, MAX_FILE_BYTES));
      }
    }
  }

  @Override
  protected void onFeed(Feed feed) {
    if (feed instanceof Feed.Audio) {
      Feed.Audio audio = (Feed.Audio) feed;
      fed = new PcmAudio(audio.rate, Bytes.decode(audio.samples));
    }
  }

  /**
   * Answers a read from the feed or the recording. Past the end of the recording there is silence.
   */
  private synchronized void read(Call call, AudioRecord from, SampleBuffer to) {
    ByteBuffer bytes = ByteBuffer.allocate(to.bytesWanted()).order(ByteOrder.LITTLE_ENDIAN);
    if (fed != null) {
      fed.fill(bytes, from, framesRead);
    }
    while (fed == null
        && bytes.hasRemaining()
        && (unread.hasRemaining() || events.peek() != null)) {
      if (unread.hasRemaining()) {
        bytes.put(unread.get());
      } else {
        unread = ByteBuffer.wrap(events.next().bytes());
        context.countReplayed(name);
      }
    }
    call.answer(to.put(bytes.array()));
  }

  /**
   * Sleeps until the sound that was read could have been made. A real microphone has seen to that
   * already.
   */
  private void pace(AudioRecord from, int bytes) {
    framesRead += bytes / PcmAudio.bytesPerFrame(from);
    long early = began + framesRead * 1000 / from.getSampleRate() - SystemClock.uptimeMillis();
    if (early > 0) {
      SystemClock.sleep(early);
    }
  }
}

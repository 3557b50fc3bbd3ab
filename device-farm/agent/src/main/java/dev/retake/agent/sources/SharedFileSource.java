package dev.retake.agent.sources;

import android.os.Environment;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.protocol.Feed;
import dev.retake.agent.storage.AppDataArchive;
import dev.retake.agent.streams.EventReader;
import dev.retake.agent.streams.RecordedEvent;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.util.Bytes;
import dev.retake.port.Json;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * Records and replays files in shared storage that the app read and had not written. No hook can
 * keep a file from being opened, so a replay puts each in its place when the process starts.
 */
@SuppressWarnings("deprecation") // Apps still read shared storage by path.
public final class SharedFileSource extends Source {
  /** The largest file that is recorded, since it goes through the app's memory whole. */
  private static final long MAX_BYTES = 32 << 20;

  /**
   * How much older than the process a file must be not to be its own. File systems keep coarser
   * times than the clock does.
   */
  private static final long MARGIN_MILLIS = 2000;

  private final long began = System.currentTimeMillis();
  private final Set<String> recorded = Collections.synchronizedSet(new HashSet<String>());
  private boolean hasRestored;

  public SharedFileSource(StreamContext context) {
    super(context, "files");
  }

  @Override
  protected void onStepStart() throws IOException {
    if (replays && !hasRestored) {
      hasRestored = true;
      EventReader events = new EventReader(context.file(name + ".push"), context.marker().step);
      for (RecordedEvent event = events.next();
          event != null && event.data.optInt("launch") == context.plan.launch;
          event = events.next()) {
        restore(event.key, event.bytes());
        context.countReplayed(name);
      }
    }
  }

  @Override
  protected void onFeed(Feed feed) throws IOException {
    if (feed instanceof Feed.Download) {
      Feed.Download file = (Feed.Download) feed;
      restore(Environment.DIRECTORY_DOWNLOADS + "/" + file.name, Bytes.decode(file.content));
    }
  }

  @Override
  protected void after(Call call) throws IOException {
    if (!context.records || call.argument(0) == null) {
      return;
    }
    File file = new File(call.argument(0).toString());
    String shared = Environment.getExternalStorageDirectory().getCanonicalPath() + "/";
    String path = file.getCanonicalPath();
    if (path.startsWith(shared)
        && file.isFile()
        && file.lastModified() < began - MARGIN_MILLIS
        && recorded.add(path)) {
      if (file.length() > MAX_BYTES) {
        context.notice(name, "a file of more than " + MAX_BYTES + " bytes is not recorded");
      } else {
        record(
            "push",
            path.substring(shared.length()),
            Json.of("launch", context.plan.launch),
            Bytes.read(file, MAX_BYTES));
      }
    }
  }

  /** Puts a file in shared storage. A file that is there already is someone's own, and stays. */
  private void restore(String path, byte[] content) throws IOException {
    File file = AppDataArchive.within(Environment.getExternalStorageDirectory(), path);
    if (!file.exists()) {
      Bytes.write(file, content);
      file.setLastModified(began - 2 * MARGIN_MILLIS);
    }
  }
}

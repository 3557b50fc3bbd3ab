package dev.retake.agent.observers;

import android.app.Application;
import android.database.Cursor;
import android.database.sqlite.SQLiteDatabase;
import dev.retake.agent.network.NetworkSource;
import dev.retake.agent.screen.ScreenReader;
import dev.retake.agent.storage.AppDataArchive;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.streams.ValueCodec;
import dev.retake.agent.util.Bytes;
import dev.retake.agent.util.Cursors;
import dev.retake.port.Json;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import org.json.JSONObject;

/** Summarizes the files, databases and requests that the user has added to each snapshot. */
public final class WatchList implements ScreenReader.Watches {
  /** How much of a file is summed. It is read on the main thread for every snapshot. */
  private static final long MAX_FILE_BYTES = 16 << 20;

  private final StreamContext context;
  private final NetworkSource network;

  public WatchList(StreamContext context, NetworkSource network) {
    this.context = context;
    this.network = network;
  }

  @Override
  public JSONObject read() {
    JSONObject all = new JSONObject();
    Application app = context.app;
    for (String watch : context.plan.watch) {
      String name = watch.substring(watch.indexOf(':') + 1);
      try {
        if (watch.startsWith("file:")) {
          Json.put(
              all,
              watch,
              file(AppDataArchive.within(new File(app.getApplicationInfo().dataDir), name)));
        } else if (watch.startsWith("database:")) {
          database(all, watch, app.getDatabasePath(name));
        } else {
          Json.put(all, watch, network.requests());
        }
      } catch (IOException | RuntimeException unreadable) {
        Json.put(all, watch, "unreadable");
      }
    }
    return all.length() == 0 ? null : all;
  }

  private static String file(File file) throws IOException {
    if (!file.isFile()) {
      return "absent";
    }
    CRC32 sum = new CRC32();
    sum.update(Bytes.read(file, MAX_FILE_BYTES));
    return summary(file.length() + " bytes", sum);
  }

  private static void database(JSONObject all, String watch, File file) {
    Json.put(all, watch, file.isFile() ? "present" : "absent");
    if (!file.isFile()) {
      return;
    }
    SQLiteDatabase database =
        SQLiteDatabase.openDatabase(
            file.getPath(),
            null,
            SQLiteDatabase.OPEN_READONLY | SQLiteDatabase.NO_LOCALIZED_COLLATORS);
    try {
      Cursor tables =
          database.rawQuery(
              "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'android_metadata'",
              null);
      while (tables.moveToNext()) {
        Json.put(all, watch + "/" + tables.getString(0), table(database, tables.getString(0)));
      }
      tables.close();
    } finally {
      database.close();
    }
  }

  private static String table(SQLiteDatabase database, String name) {
    Cursor rows = database.rawQuery("SELECT * FROM \"" + name.replace("\"", "\"\"") + "\"", null);
    try {
      CRC32 sum = new CRC32();
      while (rows.moveToNext()) {
        sum.update(
            String.valueOf(ValueCodec.encode(Cursors.row(rows))).getBytes(StandardCharsets.UTF_8));
      }
      return summary(rows.getCount() + " rows", sum);
    } finally {
      rows.close();
    }
  }

  /**
   * Returns a size with a checksum. Only half of the sum is kept, so that it tells next to nothing
   * of a password in the content.
   */
  public static String summary(String size, CRC32 sum) {
    return size + ", checksum " + Long.toHexString(sum.getValue() & 0xffff);
  }
}

package dev.retake.agent.storage;

import android.database.Cursor;
import android.database.DatabaseErrorHandler;
import android.database.sqlite.SQLiteDatabase;
import dev.retake.agent.protocol.Feed;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.util.Bytes;
import dev.retake.port.Json;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONObject;

/**
 * Reports the rows and files that the app has stored, when the host asks and they have changed.
 * Each line has a table or a folder, a tab, and one thing in it. No value is ever cut short, since
 * the host could not then find a secret in it.
 */
public final class StorageObserver extends Source {
  private static final List<String> FOLDERS = Arrays.asList("databases", "files", "shared_prefs");
  private static final String OWN_TABLES =
      "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'android_metadata'"
          + " AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'room_*' ORDER BY name";
  private static final byte[] SQLITE = "SQLite format 3\0".getBytes(StandardCharsets.US_ASCII);

  /**
   * How many of a table's last rows are reported. They are the ones that a recording has written.
   */
  private static final int MAX_ROWS = 200;

  /** The largest file or value that is reported. Of a longer one, only its presence is told. */
  private static final int MAX_VALUE_BYTES = 8 << 10;

  /**
   * The most text for each table and each folder, so that a large one cannot crowd out the others.
   */
  private static final int MAX_PLACE_CHARS = 64 << 10;

  /** So many bytes are a number or two, and too few for a key. */
  private static final int MAX_PLAIN_BINARY_BYTES = 15;

  private static final int MAX_PLACES = 200;

  /**
   * A handler that leaves a database alone. Android's own deletes one that it takes for damaged.
   * See {@code DefaultDatabaseErrorHandler#onCorruption} in
   * frameworks/base/core/java/android/database/DefaultDatabaseErrorHandler.java.
   */
  private static final DatabaseErrorHandler KEEP =
      new DatabaseErrorHandler() {
        @Override
        public void onCorruption(SQLiteDatabase database) {
          // The error is thrown all the same.
        }
      };

  private final Runnable flush;
  private final StringBuilder lines = new StringBuilder();
  private int places;

  /** The latest report, or null until this process has made one. */
  private String reported;

  private final Map<File, Database> databases = new HashMap<>();

  /** What was read of a database. Reading it again after each step would slow every replay. */
  private static final class Database {
    /** The sizes and times that its files had. */
    List<Long> stamp;

    String lines;
    int tables;
  }

  /** Makes an observer. Running {@code flush} puts the app's preferences on disk. */
  public StorageObserver(StreamContext context, Runnable flush) {
    super(context, "storage");
    this.flush = flush;
  }

  @Override
  protected void onFeed(Feed feed) {
    if (!(feed instanceof Feed.Storage)) {
      return;
    }
    if (((Feed.Storage) feed).isLast) {
      flush.run();
      databases.clear();
      reported = null;
    }
    lines.setLength(0);
    places = 0;
    for (String folder : FOLDERS) {
      addFolder(folder + "/", new File(context.app.getApplicationInfo().dataDir, folder));
    }
    if (reported == null || !reported.contentEquals(lines)) {
      reported = lines.toString();
      context.emit(name, "stored", "", null, reported.getBytes(StandardCharsets.UTF_8));
    }
  }

  private void addFolder(String place, File folder) {
    File[] files = places++ < MAX_PLACES ? folder.listFiles() : null;
    if (files == null) {
      return;
    }
    Arrays.sort(files);
    int room = MAX_PLACE_CHARS;
    for (File file : files) {
      try {
        if (file.isDirectory()) {
          addFolder(place + file.getName() + "/", file);
        } else if (isDatabase(file)) {
          addDatabase(place + file.getName(), file);
        } else if (room > 0 && !file.getName().matches(".*(-journal|-wal|-shm|\\.lck|\\.lock)")) {
          room -= addFile(place, file);
        }
      } catch (IOException | RuntimeException unreadable) {
        add(place, file.getName() + ": unreadable");
      }
    }
  }

  /** Adds a file's lines, and returns how many characters they have. */
  private int addFile(String place, File file) throws IOException {
    if (file.length() > MAX_VALUE_BYTES) {
      return add(place, file.getName() + ": a large file");
    }
    String text = text(Bytes.read(file, MAX_VALUE_BYTES));
    if (!place.equals("shared_prefs/")) {
      return add(place, file.getName() + ": " + text);
    }
    // Android writes the entries in any order.
    int added = 0;
    for (String entry : text.split("\n(?=    <|</map>)")) {
      added += entry.startsWith("    <") ? add(place, file.getName() + ": " + entry.trim()) : 0;
    }
    return added;
  }

  private void addDatabase(String path, File file) {
    File log = new File(file + "-wal");
    List<Long> stamp =
        Arrays.asList(file.length(), file.lastModified(), log.length(), log.lastModified());
    Database known = databases.get(file);
    if (known != null && known.stamp.equals(stamp)) {
      lines.append(known.lines);
      places += known.tables;
      return;
    }
    int start = lines.length();
    int placesBefore = places;
    addTables(path, file);
    Database read = new Database();
    read.stamp = stamp;
    read.lines = lines.substring(start);
    read.tables = places - placesBefore;
    databases.put(file, read);
  }

  private void addTables(String path, File file) {
    int flags = SQLiteDatabase.OPEN_READONLY | SQLiteDatabase.NO_LOCALIZED_COLLATORS;
    SQLiteDatabase database = SQLiteDatabase.openDatabase(file.getPath(), null, flags, KEEP);
    try {
      Cursor tables = database.rawQuery(OWN_TABLES, null);
      while (tables.moveToNext() && places++ < MAX_PLACES) {
        String table = tables.getString(0);
        Cursor rows =
            database.rawQuery("SELECT * FROM \"" + table.replace("\"", "\"\"") + "\"", null);
        addRows(path + "/" + table, rows);
        rows.close();
      }
      tables.close();
    } finally {
      database.close();
    }
  }

  private void addRows(String place, Cursor rows) {
    int left = rows.getCount();
    for (int room = MAX_PLACE_CHARS; room > 0 && left > Math.max(0, rows.getCount() - MAX_ROWS); ) {
      rows.moveToPosition(--left);
      JSONObject row = new JSONObject();
      for (int column = 0; column < rows.getColumnCount(); column++) {
        Json.put(row, rows.getColumnName(column), cell(rows, column));
      }
      room -= add(place, row.toString());
    }
    if (left > 0) {
      add(place, rows.getCount() + " rows in all");
    }
  }

  private static String cell(Cursor row, int column) {
    if (row.isNull(column)) {
      return null;
    }
    byte[] bytes =
        row.getType(column) == Cursor.FIELD_TYPE_BLOB
            ? row.getBlob(column)
            : row.getString(column).getBytes(StandardCharsets.UTF_8);
    return bytes.length > MAX_VALUE_BYTES ? "a large value" : text(bytes);
  }

  /**
   * Returns the bytes as text, with {@code \xNN} for each that is not UTF-8. Protocol Buffers are
   * mostly text; what is compressed or encrypted is not, and tells nothing.
   */
  private static String text(byte[] bytes) {
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length * "\\xNN".length());
    int escaped = 0;
    for (; decoder.decode(in, out, true).isError(); escaped++) {
      out.put("\\x" + Integer.toHexString(in.get() & 0xff));
    }
    boolean isOpaque = bytes.length > MAX_PLAIN_BINARY_BYTES && escaped * 4 > bytes.length;
    return isOpaque ? "binary data" : new String(out.array(), 0, out.position());
  }

  private int add(String place, String item) {
    int before = lines.length();
    addEscaped(place);
    lines.append('\t');
    addEscaped(item);
    return lines.append('\n').length() - before;
  }

  /** Adds text, with each control character as its picture in Unicode. */
  private void addEscaped(String text) {
    for (char one : text.toCharArray()) {
      lines.append(one < ' ' ? (char) ('\u2400' + one) : one);
    }
  }

  private static boolean isDatabase(File file) throws IOException {
    byte[] start = new byte[SQLITE.length];
    InputStream in = new FileInputStream(file);
    try {
      return in.read(start) == start.length && Arrays.equals(start, SQLITE);
    } finally {
      in.close();
    }
  }
}

package dev.retake.agent.util;

import android.database.Cursor;
import java.util.ArrayList;
import java.util.List;

/** Helpers for database cursors. */
public final class Cursors {
  private Cursors() {}

  /** Returns the cursor's current row, each value in its column's own type. */
  public static List<Object> row(Cursor cursor) {
    List<Object> row = new ArrayList<>();
    for (int i = 0; i < cursor.getColumnCount(); i++) {
      switch (cursor.getType(i)) {
        case Cursor.FIELD_TYPE_INTEGER:
          row.add(cursor.getLong(i));
          break;
        case Cursor.FIELD_TYPE_FLOAT:
          row.add(cursor.getDouble(i));
          break;
        case Cursor.FIELD_TYPE_BLOB:
          row.add(cursor.getBlob(i));
          break;
        default:
          row.add(cursor.getString(i));
          break;
      }
    }
    return row;
  }
}

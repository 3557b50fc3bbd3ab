package dev.retake.agent.tester;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.Context;
import android.content.DialogInterface;
import android.text.format.DateFormat;
import android.text.format.Formatter;
import android.widget.CheckBox;
import android.widget.LinearLayout;
import android.widget.ScrollView;
import android.widget.TextView;
import java.util.Date;
import java.util.Map;

/** The dialog that shows a tester what a recording holds, and asks whether it may be sent. */
final class ConsentDialog
    implements DialogInterface.OnClickListener, DialogInterface.OnCancelListener {
  /** Hears the answer, on the main thread. */
  interface Listener {
    void onAgreed(RecordingSummary summary, boolean withSavedData);

    void onDeclined(RecordingSummary summary);

    void onPostponed(RecordingSummary summary);
  }

  private static final int PADDING_DP = 24;
  private static final int LINE_GAP_DP = 8;

  private final RecordingSummary summary;
  private final Listener listener;
  private final CheckBox withSavedData;
  private final AlertDialog dialog;

  ConsentDialog(Activity activity, RecordingSummary summary, String server, Listener listener) {
    this.summary = summary;
    this.listener = listener;
    // The app's own theme may have no dialogs, or unreadable ones.
    AlertDialog.Builder builder =
        new AlertDialog.Builder(activity, android.R.style.Theme_Material_Light_Dialog_Alert);
    Context context = builder.getContext();
    LinearLayout column = new LinearLayout(context);
    column.setOrientation(LinearLayout.VERTICAL);
    int padding = pixels(context, PADDING_DP);
    column.setPadding(padding, pixels(context, LINE_GAP_DP), padding, 0);

    Date made = new Date(summary.recording.lastModified());
    String day = DateFormat.getMediumDateFormat(context).format(made);
    String time = DateFormat.getTimeFormat(context).format(made);
    addLine(column, "It is from " + day + ", " + time + ". This would go to " + server + ":");
    for (Map.Entry<RecordingSummary.Kind, Long> part : summary.sizes.entrySet()) {
      addLine(column, "• " + withSize(context, part.getKey().words, part.getValue()));
    }
    addLine(column, "Passwords go too. The server replaces them before it keeps the recording.");
    withSavedData = new CheckBox(context);
    if (summary.savedData > 0) {
      withSavedData.setText(withSize(context, "Include the app's saved data", summary.savedData));
      column.addView(withSavedData);
      addLine(
          column, "It may hold your account. Without it, a replay begins as a new install does.");
    }
    ScrollView scroller = new ScrollView(context);
    scroller.addView(column);
    dialog =
        builder
            .setTitle("Send this recording?")
            .setView(scroller)
            .setPositiveButton("Send", this)
            .setNegativeButton("Delete", this)
            .setNeutralButton("Later", this)
            .setOnCancelListener(this)
            .create();
    dialog.setCanceledOnTouchOutside(false);
  }

  void show() {
    dialog.show();
  }

  /** Takes the dialog away with no answer. */
  void remove() {
    dialog.dismiss();
  }

  @Override
  public void onClick(DialogInterface source, int button) {
    if (button == DialogInterface.BUTTON_POSITIVE) {
      listener.onAgreed(summary, withSavedData.isChecked());
    } else if (button == DialogInterface.BUTTON_NEGATIVE) {
      listener.onDeclined(summary);
    } else {
      listener.onPostponed(summary);
    }
  }

  @Override
  public void onCancel(DialogInterface source) {
    listener.onPostponed(summary);
  }

  private static void addLine(LinearLayout column, String text) {
    TextView line = new TextView(column.getContext());
    line.setText(text);
    line.setPadding(0, 0, 0, pixels(column.getContext(), LINE_GAP_DP));
    column.addView(line);
  }

  private static String withSize(Context context, String words, long bytes) {
    return words + " (" + Formatter.formatShortFileSize(context, bytes) + ")";
  }

  private static int pixels(Context context, int dp) {
    return Math.round(dp * context.getResources().getDisplayMetrics().density);
  }
}

package dev.retake.agent.observers;

import android.content.Context;
import android.os.Build;
import android.text.TextUtils;
import android.view.View;
import android.view.ViewGroup;
import android.widget.TextView;
import android.widget.Toast;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.screen.NodeLabeler;
import dev.retake.agent.screen.ToastQueue;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StreamContext;
import dev.retake.port.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.json.JSONObject;

/** Reports each toast that the app shows, both while recording and in a replay. */
public final class ToastObserver extends Source {
  private final ToastQueue queue;
  private final NodeLabeler labeler;

  /** The text that the app gave each toast, since a toast does not tell it. */
  private final Map<Toast, String> texts =
      Collections.synchronizedMap(new WeakHashMap<Toast, String>());

  public ToastObserver(StreamContext context, ToastQueue queue, NodeLabeler labeler) {
    super(context, "toasts");
    this.queue = queue;
    this.labeler = labeler;
  }

  /**
   * Marks the outer calls of a nested one, so that they are not reported. A library's subclass may
   * pass the call on to another toast, and only that one shows.
   */
  @Override
  protected void before(Call call) {
    for (Call outer = call.enclosing(); outer != null; outer = outer.enclosing()) {
      if (outer.hook == call.hook) {
        outer.tag = call;
      }
    }
  }

  @Override
  protected void after(Call call) {
    if (call.thrown() != null || call.tag != null) {
      return;
    }
    Toast toast = (Toast) call.receiver;
    switch (call.hook.name) {
      case "makeText":
        texts.put((Toast) call.result(), textOf(call.argument(1), (Context) call.argument(0)));
        break;
      case "setText":
        texts.put(toast, textOf(call.argument(0), context.app));
        break;
      case "show":
        shown(toast);
        break;
      default:
        queue.cancel(toast);
    }
  }

  @SuppressWarnings("deprecation") // Apps still give toasts views of their own.
  private void shown(Toast toast) {
    View view = toast.getView();
    boolean isDrawnBySystem = Build.VERSION.SDK_INT >= 30 && view == null;
    String text = isDrawnBySystem ? texts.get(toast) : TextUtils.join("\n", textsIn(view));
    queue.add(toast, isDrawnBySystem ? text : null);
    JSONObject node = labeler.ofText(text, context.app.getResources());
    JSONObject data = Json.of("strings", node.opt("strings"), "templates", node.opt("templates"));
    context.emit(name, "shown", node.optString("text"), data, null);
  }

  private static String textOf(Object textOrResource, Context context) {
    if (textOrResource instanceof Integer) {
      return context.getString((Integer) textOrResource);
    }
    return textOrResource == null ? "" : textOrResource.toString();
  }

  private static List<CharSequence> textsIn(View view) {
    List<CharSequence> found = new ArrayList<>();
    if (view == null || view.getVisibility() != View.VISIBLE) {
      return found;
    }
    if (view instanceof TextView && ((TextView) view).length() > 0) {
      found.add(((TextView) view).getText());
    } else if (view instanceof ViewGroup) {
      for (int i = 0; i < ((ViewGroup) view).getChildCount(); i++) {
        found.addAll(textsIn(((ViewGroup) view).getChildAt(i)));
      }
    }
    return found;
  }
}

package dev.retake.agent.observers;

import dev.retake.agent.hooks.Call;
import dev.retake.agent.screen.NodeLabeler;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StreamContext;

/** Notes which string resources the app reads, so that text which it makes of them is traced. */
public final class StringResourceObserver extends Source {
  private final NodeLabeler labeler;

  public StringResourceObserver(StreamContext context, NodeLabeler labeler) {
    super(context, "strings");
    this.labeler = labeler;
  }

  @Override
  protected void after(Call call) {
    if (call.thrown() == null) {
      boolean isPlural = call.hook.name.startsWith("getQuantity");
      labeler.noteRead((Integer) call.argument(0), isPlural ? (Integer) call.argument(1) : null);
    }
  }
}

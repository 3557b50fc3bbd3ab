package dev.retake.agent.streams;

import dev.retake.agent.hooks.Call;
import dev.retake.agent.screen.Labels;
import dev.retake.agent.world.Source;
import dev.retake.agent.world.Stage;

/** Notes which string resources the app reads, so that text which it makes of them is traced. */
public final class Strings extends Source {
  private final Labels labels;

  public Strings(Stage stage, Labels labels) {
    super(stage, "strings");
    this.labels = labels;
  }

  @Override
  protected void after(Call call) {
    if (call.thrown() == null) {
      boolean isPlural = call.hook.name.startsWith("getQuantity");
      labels.noteRead((Integer) call.argument(0), isPlural ? (Integer) call.argument(1) : null);
    }
  }
}

package dev.retake.agent.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.retake.agent.testing.FakeHost;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordedAnswersTest {
  @TempDir Path folder;
  private FakeHost host;
  private StreamContext context;
  private RecordedAnswers answers;

  @BeforeEach
  void start() {
    host = new FakeHost(folder);
    context = host.context();
    answers = new RecordedAnswers(context, "s");
  }

  @Test
  void eachKeyGetsItsAnswersInOrderAndThenTheLastOneHolds() throws IOException {
    record("s.answer", 0, "a", "a1");
    record("s.answer", 0, "b", "b1");
    record("s.answer", 0, "a", "a2");
    assertEquals(
        List.of("b1", "a1", "a2", "a2"),
        List.of(current("b"), current("a"), current("a"), current("a")));
    assertNull(answers.next("a"));
    assertNull(answers.current("never asked"));
  }

  @Test
  void aCallTooManyOrTooFewLeavesTheNextStepAsItWas() throws IOException {
    record("s.answer", 0, "a", "step 0");
    record("s.answer", 1, "a", "step 1, first");
    record("s.answer", 1, "a", "step 1, unused");
    record("s.answer", 2, "a", "step 2");
    assertEquals(List.of("step 0", "step 0"), List.of(current("a"), current("a")));
    FakeHost.startStep(context, 1);
    assertEquals("step 1, first", current("a"));
    FakeHost.startStep(context, 2);
    assertEquals("step 2", current("a"));
  }

  @Test
  void anAppThatAsksSoonerGetsTheFirstAnswer() throws IOException {
    record("s.answer", 4, "a", "later");
    record("s.default", 4, "a", "first");
    assertEquals("first", current("a"));
  }

  private void record(String file, int step, String key, String answer) throws IOException {
    host.append(file, step, key, null, answer.getBytes(UTF_8));
  }

  private String current(String key) {
    return new String(answers.current(key).bytes(), UTF_8);
  }
}

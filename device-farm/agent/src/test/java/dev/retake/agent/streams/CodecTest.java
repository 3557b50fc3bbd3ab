package dev.retake.agent.streams;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.retake.port.Json;
import java.io.FileNotFoundException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.json.JSONArray;
import org.json.JSONException;
import org.junit.jupiter.api.Test;

class CodecTest {

  @Test
  void valuesKeepTheirTypeAndContentThroughJsonText() throws JSONException {
    Object[] values = {
      true,
      (byte) -1,
      (short) 2,
      3,
      Long.MAX_VALUE,
      Float.NaN,
      -0.0,
      "null",
      new UUID(1, 2),
      Thread.State.BLOCKED,
      new byte[] {0, -1},
      new int[] {1},
      new String[] {"a", null},
      List.of(1, List.of("b"))
    };
    Object[] decoded = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      decoded[i] = ValueCodec.decode(new JSONArray(ValueCodec.encode(values[i]).toString()));
    }
    assertArrayEquals(values, decoded);
  }

  @Test
  void aValueOfAnUnknownTypeIsLeftOut() {
    assertNull(ValueCodec.encode(new Object()));
  }

  @Test
  @SuppressWarnings("serial")
  void anAppsExceptionComesBackAsItsPlatformAncestorWithNoFrameOfTheAgents() {
    Exception decoded =
        ExceptionCodec.decode(ExceptionCodec.encode(new FileNotFoundException("gone") {}));
    assertEquals("java.io.FileNotFoundException: gone", decoded.toString());
    assertFalse(Arrays.toString(decoded.getStackTrace()).contains("dev.retake.agent."));
  }

  @Test
  void anExceptionThatThisDeviceLacksBecomesAnIoException() {
    Exception decoded =
        ExceptionCodec.decode(Json.of("exception", "android.Newer", "message", "no"));
    assertEquals("java.io.IOException: android.Newer: no", decoded.toString());
  }
}

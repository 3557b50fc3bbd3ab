package dev.retake.device.patch;

import dev.retake.device.boot.Bare;
import dev.retake.device.probe.Loopers;
import dev.retake.device.probe.Probes;
import dev.retake.device.text.CanvasPatches;
import dev.retake.device.window.Drawing;
import dev.retake.device.window.Fingers;
import dev.retake.device.window.SoftSurface;
import dev.retake.device.window.Velocities;
import java.util.List;

/** Every class that has replacements for framework methods. */
public final class AllPatches {
  public static final List<Class<?>> HOLDERS =
      List.of(
          AnimationPatches.class,
          Bare.class,
          CanvasPatches.class,
          CodePatches.class,
          Fingers.class,
          Gifs.class,
          HardwarePatches.class,
          Loopers.class,
          Outages.class,
          Movies.class,
          SoftSurface.class,
          Velocities.class,
          Drawing.class,
          GapPatches.class,
          ProcessPatches.class,
          ResourcePatches.class,
          StoragePatches.class,
          TimePatches.class,
          XmlPatches.class);

  private AllPatches() {}

  /** Those that this JVM needs. */
  public static List<Class<?>> inUse() {
    return HOLDERS.stream().filter(one -> one != Loopers.class || Probes.SEES_ACCESSES).toList();
  }
}

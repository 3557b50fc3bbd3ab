package dev.retake.device.window;

import android.graphics.Canvas;
import android.graphics.HardwareRenderer;
import android.graphics.RenderNode;
import android.view.Surface;
import dev.retake.device.reflect.HiddenApi;
import java.util.function.Consumer;
import org.robolectric.nativeruntime.HardwareRendererNatives;

/** Turns display lists into pixels, under the light that a phone casts its shadows with. */
interface Rasterizer {
  float AMBIENT_SHADOW = 0.039f;
  float SPOT_SHADOW = 0.19f;
  int LIGHT_HEIGHT_DP = 600;
  int LIGHT_RADIUS_DP = 800;

  void setTarget(Surface target, DisplayContent display);

  void draw(Consumer<Canvas> drawing);

  /** Draws a render node, whose class depends on the API level, with its shadow. */
  void drawWithShadow(Canvas canvas, Object renderNode);

  /** Rasterizes with {@code HardwareRenderer}, which exists since API 29. */
  final class WithRenderer implements Rasterizer {
    private final RenderNode scene = new RenderNode("display");
    private final HardwareRenderer renderer = new HardwareRenderer();

    @Override
    public void setTarget(Surface target, DisplayContent display) {
      scene.setPosition(display.bounds());
      renderer.setContentRoot(scene);
      renderer.setSurface(target);
      renderer.setLightSourceAlpha(AMBIENT_SHADOW, SPOT_SHADOW);
      renderer.setLightSourceGeometry(
          display.bounds().exactCenterX(),
          0,
          display.pixels(LIGHT_HEIGHT_DP),
          display.pixels(LIGHT_RADIUS_DP));
    }

    @Override
    public void draw(Consumer<Canvas> drawing) {
      try {
        drawing.accept(scene.beginRecording());
      } finally {
        scene.endRecording();
      }
      renderer.createRenderRequest().setWaitForPresent(true).syncAndDraw();
    }

    @Override
    public void drawWithShadow(Canvas canvas, Object renderNode) {
      canvas.enableZ();
      canvas.drawRenderNode((RenderNode) renderNode);
      canvas.disableZ();
    }
  }

  /** Rasterizes before API 29, when only a surface had a renderer to lend. */
  final class WithSurface implements Rasterizer {
    private Surface target;
    private float middle;
    private int height;
    private int radius;

    @Override
    public void setTarget(Surface target, DisplayContent display) {
      this.target = target;
      middle = display.bounds().exactCenterX();
      height = display.pixels(LIGHT_HEIGHT_DP);
      radius = display.pixels(LIGHT_RADIUS_DP);
    }

    @Override
    public void draw(Consumer<Canvas> drawing) {
      Canvas canvas = target.lockHardwareCanvas();
      long renderer =
          HiddenApi.get(
              HiddenApi.get(target, "mHwuiContext", Object.class), "mHwuiRenderer", Long.class);
      HardwareRendererNatives.nSetLightAlpha(renderer, AMBIENT_SHADOW, SPOT_SHADOW);
      HardwareRendererNatives.nSetLightGeometry(renderer, middle, 0, height, radius);
      drawing.accept(canvas);
      target.unlockCanvasAndPost(canvas);
      HardwareRendererNatives.nFence(renderer);
    }

    @Override
    public void drawWithShadow(Canvas canvas, Object renderNode) {
      HiddenApi.call(canvas, "insertReorderBarrier");
      HiddenApi.call(canvas, "drawRenderNode", renderNode);
      HiddenApi.call(canvas, "insertInorderBarrier");
    }
  }
}

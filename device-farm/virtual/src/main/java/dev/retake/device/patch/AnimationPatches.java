package dev.retake.device.patch;

import android.animation.Animator;
import android.graphics.Canvas;
import android.graphics.Paint;
import android.graphics.drawable.AnimatedVectorDrawable;
import android.os.Handler;
import android.os.Looper;
import android.view.View;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.device.reflect.Original;
import dev.retake.device.reflect.Replaces;

/**
 * Runs on the main thread the animations that a phone runs on its render thread, by a real clock.
 *
 * <p>Android: {@code RenderNodeAnimator} in
 * frameworks/base/graphics/java/android/graphics/animation/RenderNodeAnimator.java; {@code
 * RippleForeground#draw} in
 * frameworks/base/graphics/java/android/graphics/drawable/RippleForeground.java; {@code
 * AnimatedVectorDrawable#forceAnimationOnUI} in
 * frameworks/base/graphics/java/android/graphics/drawable/AnimatedVectorDrawable.java.
 */
final class AnimationPatches {
  private static final String ANIMATOR = "android.graphics.animation.RenderNodeAnimator";
  private static final String OLD_ANIMATOR = "android.view.RenderNodeAnimator";

  private AnimationPatches() {}

  @Replaces(value = "android.graphics.drawable.RippleAnimationSession#useRTAnimations", since = 31)
  static boolean patternedRippleOnRenderThread() {
    return false;
  }

  @Replaces("android.graphics.drawable.RippleForeground#draw")
  static void drawSolidRipple(Object ripple, Canvas canvas, Paint paint) {
    HiddenApi.call(ripple, "pruneSwFinished");
    HiddenApi.call(ripple, "drawSoftware", canvas, paint);
  }

  @Replaces("android.graphics.drawable.AnimatedVectorDrawable#ensureAnimatorSet")
  static void prepareVector(AnimatedVectorDrawable drawable, Original prepare) throws Throwable {
    if (HiddenApi.get(drawable, "mAnimatorSetFromXml", Object.class) == null) {
      drawable.forceAnimationOnUI();
    }
    prepare.call();
  }

  /**
   * Keeps an animator off the render thread. This leaves only the circular reveal, which takes its
   * time but shows its end at once.
   *
   * <p>Android: {@code RenderNodeAnimator#setTarget} in
   * frameworks/base/graphics/java/android/graphics/animation/RenderNodeAnimator.java.
   */
  @Replaces(value = ANIMATOR + "#setTarget", since = 30)
  static void keepOffRenderThread(Animator animator, Object target) {
    HiddenApi.set(animator, "mTarget", target);
  }

  @Replaces(value = ANIMATOR + "#moveToRunningState", since = 30)
  static void run(Animator animator) {
    HiddenApi.set(animator, "mState", HiddenApi.get(animator, "STATE_RUNNING", Integer.class));
    HiddenApi.call(animator, "notifyStartListeners");
    new Handler(Looper.myLooper()).postDelayed(() -> end(animator), animator.getDuration());
  }

  @Replaces(
      value = {ANIMATOR + "#end", ANIMATOR + "#cancel"},
      since = 30)
  static void end(Animator animator) {
    if (animator.isRunning()) {
      HiddenApi.call(animator, "onFinished");
    }
  }

  @Replaces(value = OLD_ANIMATOR + "#setTarget", until = 29)
  static void keepOldOffRenderThread(Animator animator, Object target, Original set)
      throws Throwable {
    if (target instanceof View) {
      set.call();
    } else {
      keepOffRenderThread(animator, target);
    }
  }

  @Replaces(value = OLD_ANIMATOR + "#doStart", until = 29)
  static void runOld(Animator animator) {
    run(animator);
  }

  @Replaces(
      value = {OLD_ANIMATOR + "#end", OLD_ANIMATOR + "#cancel"},
      until = 29)
  static void endOld(Animator animator) {
    end(animator);
  }
}

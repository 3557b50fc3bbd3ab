package dev.retake.device.reflect;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that runs in place of framework methods, each named {@code Class#method}.
 *
 * <p>It takes only the arguments that it needs, the receiver first among them: see {@link
 * ArgumentMatcher}. It may also take an {@link Original}. Overloads that lack those arguments are
 * left alone. If it returns nothing, the framework's caller gets zero, false or null.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Replaces {
  String[] value();

  /** Gives the first API level that the patch applies to. */
  int since() default 0;

  /** Gives the last API level that the patch applies to. */
  int until() default Integer.MAX_VALUE;
}

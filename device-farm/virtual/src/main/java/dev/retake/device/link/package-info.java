/**
 * Links Robolectric's instrumented framework: it decides whether each method runs a patch, a shadow
 * or its own code.
 */
package dev.retake.device.link;

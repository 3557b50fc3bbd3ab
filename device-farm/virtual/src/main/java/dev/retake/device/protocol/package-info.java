/**
 * Defines the messages between the host and the device's system side, which does what adb would on
 * a phone. No other package spells their keys. The agent's are in {@code
 * dev.retake.agent.protocol}.
 */
package dev.retake.device.protocol;

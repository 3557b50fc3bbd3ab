/**
 * Defines the messages between the host and the agent, and their framing. The Rust side is {@code
 * retake_device::protocol}, and both are tested against {@code crates/device/tests/golden}.
 *
 * <p>A screen tree and the data of a stream's event have formats of their own, and stay JSON here.
 *
 * <p>A virtual device has its own copy of these classes, which may be of another version than the
 * app's. So only JSON passes through a {@link dev.retake.port.Port}.
 */
package dev.retake.agent.protocol;

/**
 * Assembles the system server, and holds its services for broadcasts, providers, services, alarms
 * and jobs. A new system service is added in {@link SystemServer}.
 */
package dev.retake.device.system;

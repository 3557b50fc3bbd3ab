/** Talks to the host: the link, the log, injected outages and reports of missing features. */
package dev.retake.device.host;

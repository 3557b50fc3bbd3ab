/** Lets a tester record on a phone with no host, and send the recording to a server. */
package dev.retake.agent.tester;

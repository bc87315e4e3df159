package dev.nimsum.check.verdict;

import java.util.List;

/**
 * What the shuffle covered. docs/check.md explains each field.
 *
 * @param senders a row for each host that took part
 */
public record Traffic(
    long bytesPerHost,
    long pairs,
    long pairsCovered,
    long records,
    long bytesCrossed,
    double seconds,
    List<Sender> senders) {
  /** A host's receivers, as places in the list of senders, and the bytes a second to each. */
  public record Sender(String host, List<Integer> to, List<Long> rates) {}
}

package dev.nimsum.check.verdict;

import java.util.ArrayList;
import java.util.List;

/**
 * What the shuffle covered. docs/json.md explains each field.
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

  /** One direction between two hosts. A rate of 0 means that it failed. */
  public record Link(String from, String to, long rate) {}

  public List<Link> linksOf(Sender sender) {
    List<Link> links = new ArrayList<>();
    for (int i = 0; i < sender.to.size(); i++) {
      links.add(new Link(sender.host, senders.get(sender.to.get(i)).host, sender.rates.get(i)));
    }
    return links;
  }
}

package dev.nimsum.check.verdict;

import org.apache.commons.lang3.StringUtils;

/** A rate, and the host that reached it. */
record Peer(Observation.Measurement measured, Facts facts) {
  /** The most that a core gains from having its second thread in use, or from idle neighbours. */
  private static final double MOST_GAIN = 0.3;

  /** Peers with equal sizes can expect the same of each other. */
  record Size(int tasks, int processors, int cores, long ramBytes) {}

  Subject subject() {
    return measured.subject();
  }

  Size size() {
    long ram = facts.nominalRamBytes() > 0 ? facts.nominalRamBytes() : facts.ramBytes();
    return new Size(subject().load(), facts.processors(), facts.cores(), ram);
  }

  /** Returns what this one's tasks must reach, given a twin's rate. */
  double expectedFromTwin(Peer twin) {
    return subject().expected(twin.subject(), twin.measured.rate());
  }

  /** Returns the same for a host of any size, whose advantages are taken off its rate. */
  double expectedFrom(Peer other, Component component) {
    double share =
        switch (component) {
          case PROCESSORS -> shareOfACore(other);
          case MEMORY -> shareOfBandwidth(other);
          case DISK, LINK -> 1;
        };
    return share * other.measured.rate();
  }

  /** A cloud gives a smaller machine that much less of a disk or a link, and a larger no less. */
  double expectedOfHiddenPart(Peer other) {
    double processors = (double) facts.processors() / other.facts.processors();
    return Math.min(processors, shareOfRam(other)) * other.measured.rate();
  }

  /** Returns what a disk or a card shows of itself. Of m5n.large, only the size is left out. */
  String shownOfItsPart() {
    Hardware machine = facts.hardware();
    String type = machine != null && machine.virtual() ? machine.product() : "";
    String part = StringUtils.substringBefore(subject().hardware(), Subject.AGAINST);
    return part.replace(facts.kindOf(""), StringUtils.substringBefore(type, "."));
  }

  String otherEnd() {
    return subject().hardware().replaceFirst(".*" + Subject.AGAINST, "");
  }

  private double shareOfRam(Peer other) {
    return Math.min(1, (size().ramBytes + 1.0) / (other.size().ramBytes + 1.0));
  }

  /** A core does as much in a large host as in a small one, but for threads and turbo. */
  private double shareOfACore(Peer other) {
    // With two tasks on a core here and one there, each of ours has half a core.
    double share = other.tasksOnACore() / tasksOnACore();
    if (share > 1) {
      // The other way round, one task need not do all that two threads did together.
      share = Math.max(1, share / (1 + MOST_GAIN));
    }
    // The more of its cores are idle, the faster the other's busy ones may run.
    double turbo = 1 + MOST_GAIN * Math.max(0, busyCores() - other.busyCores());
    return share / turbo;
  }

  private double tasksOnACore() {
    return Math.max(1, (double) subject().load() / Math.min(facts.cores(), facts.processors()));
  }

  private double busyCores() {
    return Math.min(1, (double) subject().load() / facts.cores());
  }

  /** Tasks share the bandwidth, and a host with less RAM may have that many fewer channels. */
  private double shareOfBandwidth(Peer other) {
    return Math.min(1, shareOfRam(other) * other.subject().load() / subject().load());
  }
}

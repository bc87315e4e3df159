package dev.nimsum.check.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.check.verdict.CheckResult;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.TestReport;
import dev.nimsum.check.verdict.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A check's links as its page draws them: a row for each sender.
 *
 * @param square whether every pair has its cell; if not, only the worst senders are drawn
 */
record LinkMatrix(boolean square, int senders, List<String> rows, int columns, List<Cell> cells) {
  private static final int MOST_IN_A_SQUARE = 64;
  private static final int MOST_SENDERS = 16;

  record Cell(
      int column, int row, String from, String to, long rate, boolean failed, boolean fellShort) {}

  /** Tells which links get a red mark: those that failed, and those of a host that did. */
  private record Marks(Set<String> badSenders, Set<String> badReceivers) {
    boolean isBad(Traffic.Link link) {
      return link.rate() == 0
          || badSenders.contains(link.from())
          || badReceivers.contains(link.to());
    }
  }

  static @Nullable LinkMatrix of(CheckResult check) {
    Traffic traffic = check.details().shuffle();
    if (traffic == null || traffic.senders().size() < 2) {
      return null;
    }
    Marks marks =
        new Marks(failedUnlessOnly(check, "receiving"), failedUnlessOnly(check, "sending"));
    Set<String> tooSlow =
        check.hosts().stream()
            .filter(host -> host.reportOn("network").anyMatch(TestReport::fellShort))
            .map(HostReport::host)
            .collect(toSet());
    boolean square = traffic.senders().size() <= MOST_IN_A_SQUARE;
    List<Traffic.Sender> shown = square ? traffic.senders() : worstSenders(traffic, marks);

    List<Cell> cells = new ArrayList<>();
    for (int row = 0; row < shown.size(); row++) {
      List<Traffic.Link> links = traffic.linksOf(shown.get(row));
      for (int i = 0; i < links.size(); i++) {
        Traffic.Link link = links.get(i);
        int column = square ? shown.get(row).to().get(i) : i;
        boolean fellShort = tooSlow.contains(link.from()) || tooSlow.contains(link.to());
        cells.add(
            new Cell(
                column, row, link.from(), link.to(), link.rate(), marks.isBad(link), fellShort));
      }
    }
    List<String> rows = shown.stream().map(Traffic.Sender::host).toList();
    int columns = square ? rows.size() : 1 + cells.stream().mapToInt(Cell::column).max().orElse(0);
    return new LinkMatrix(square, traffic.senders().size(), rows, columns, cells);
  }

  private static List<Traffic.Sender> worstSenders(Traffic traffic, Marks marks) {
    Map<String, Long> badLinks = new HashMap<>();
    for (Traffic.Sender sender : traffic.senders()) {
      badLinks.put(sender.host(), traffic.linksOf(sender).stream().filter(marks::isBad).count());
    }
    return traffic.senders().stream()
        .sorted(comparing((Traffic.Sender sender) -> badLinks.get(sender.host())).reversed())
        .limit(MOST_SENDERS)
        .toList();
  }

  /** Returns the hosts that failed the network test, but not those slow in this direction only. */
  private static Set<String> failedUnlessOnly(CheckResult check, String direction) {
    Set<String> hosts = new HashSet<>();
    for (HostReport host : check.hosts()) {
      if (host.failed("network") && !slowDirections(host).equals(List.of(direction))) {
        hosts.add(host.host());
      }
    }
    return hosts;
  }

  private static List<String> slowDirections(HostReport host) {
    return requireNonNull(host.tests().get("network")).measurements().stream()
        .filter(TestReport.Rating::failed)
        .map(rating -> rating.subject().part())
        .toList();
  }
}

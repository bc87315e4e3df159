package dev.nimsum.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.nimsum.executor.Executor;
import dev.nimsum.result.Mismatch;
import dev.nimsum.result.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** Judges hosts and links by what the shuffle carried. A pure function of that. */
final class Network {
  /** A slow link takes this long, and is this many times slower than a quarter of the links. */
  private static final double SLOW_SECONDS = 2;

  private static final double SLOW_FACTOR = 10;

  /** So many times slower is reason enough to measure again. */
  private static final double DOUBT_FACTOR = 3;

  private final List<Passage> passages;
  private final double goodRate;
  private final Map<String, Blame.Score> unreachable;
  private final Map<String, Blame.Score> wrong;
  private final Map<String, Blame.Score> slow;
  private final Map<String, List<Passage>> byHost = new HashMap<>();

  Network(Collection<Passage> passages) {
    this.passages = List.copyOf(passages);
    List<Passage> arrived = passages.stream().filter(link -> link.failure() == null).toList();
    // Not the median: among three or four hosts, one slow one has half the links.
    goodRate = StatUtils.percentile(arrived.stream().mapToDouble(Passage::rate).toArray(), 75);
    unreachable = Blame.among(passages, link -> link.failure() != null);
    wrong = Blame.among(arrived, link -> link.wrong() != null);
    slow = Blame.among(arrived, this::isSlow);
    for (Passage link : passages) {
      Stream.of(link.from().host(), link.to().host())
          .distinct()
          .forEach(host -> byHost.computeIfAbsent(host, unused -> new ArrayList<>()).add(link));
    }
  }

  boolean isSlow(Passage link) {
    return lags(link, SLOW_FACTOR);
  }

  private boolean lags(Passage link, double factor) {
    return link.isSound() && link.seconds() > SLOW_SECONDS && link.rate() < goodRate / factor;
  }

  /**
   * Returns the links that one round cannot judge. A JVM's pause makes good links lag, and cold
   * code hides how fast the others are. Only those that lag take long to measure again.
   */
  Set<Passage> inDoubt(boolean timeToSpare) {
    boolean anyLags = passages.stream().anyMatch(link -> lags(link, DOUBT_FACTOR));
    return passages.stream()
        .filter(link -> anyLags && (timeToSpare || !lags(link, DOUBT_FACTOR)))
        .collect(toSet());
  }

  HostReport judge(HostReport host) {
    HostReport judged =
        accuse(host, unreachable, Problem.UNREACHABLE, "fetches failed", Passage::failure);
    judged =
        accuse(
            judged,
            wrong,
            Problem.WRONG,
            "records were wrong",
            link -> link.wrong() == null ? null : link.wrong().describe());
    return accuse(judged, slow, Problem.SLOW, "the shuffle was slow", this::slowness);
  }

  private HostReport accuse(
      HostReport host,
      Map<String, Blame.Score> blamed,
      Problem problem,
      String what,
      Function<Passage, @Nullable String> cause) {
    Blame.Score score = blamed.get(host.host());
    if (score == null) {
      return host;
    }
    List<Passage> bad =
        byHost.getOrDefault(host.host(), List.of()).stream()
            .filter(link -> cause.apply(link) != null)
            .toList();
    boolean sends = bad.stream().anyMatch(link -> link.from().host().equals(host.host()));
    boolean receives = bad.stream().anyMatch(link -> link.to().host().equals(host.host()));
    return host.with(
        problem,
        "%s with %d of its %d peers, when it %s: %s"
            .formatted(
                what,
                score.bad(),
                score.peers(),
                sends && receives ? "sent or received" : sends ? "sent" : "received",
                cause.apply(bad.get(0))));
  }

  private @Nullable String slowness(Passage link) {
    return isSlow(link)
        ? String.format(
            Locale.ROOT, "%.1f MB/s, where others reach %.0f", link.rate() / 1e6, goodRate / 1e6)
        : null;
  }

  /** Returns the links that failed or altered records. */
  List<CheckResult.Link> badLinks() {
    return passages.stream()
        .filter(link -> !link.isSound())
        .map(
            link ->
                new CheckResult.Link(
                    link.from().host(),
                    link.to().host(),
                    link.wrong() == null
                        ? String.valueOf(link.failure())
                        : link.wrong().describe()))
        .toList();
  }

  /** Returns the wrong records, each on its sender unless its receiver is to blame. */
  List<Mismatch> mismatches() {
    return passages.stream()
        .filter(link -> link.wrong() != null)
        .map(
            link -> {
              Executor end =
                  wrong.containsKey(link.to().host()) && !wrong.containsKey(link.from().host())
                      ? link.to()
                      : link.from();
              return requireNonNull(link.wrong()).on(end.host(), end.id(), List.of());
            })
        .toList();
  }

  /** Names the slow links that no slow host accounts for. One sample is too little to fail on. */
  List<String> loneSlowLinks() {
    return passages.stream()
        .filter(
            link ->
                isSlow(link)
                    && !slow.containsKey(link.from().host())
                    && !slow.containsKey(link.to().host()))
        .map(link -> link.from().host() + " -> " + link.to().host() + " (" + slowness(link) + ")")
        .toList();
  }
}

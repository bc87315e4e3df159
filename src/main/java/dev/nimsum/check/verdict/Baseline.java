package dev.nimsum.check.verdict;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.TestReport.Rating;
import dev.nimsum.spark.Machine;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hosts of an earlier check, found by any of their names. */
final class Baseline {
  private static final Set<String> USE_THE_KERNEL = Set.of(HostReport.FIRST_TEST, "memory");

  private final List<HostReport> hosts;
  private final Map<String, HostReport> byName = new HashMap<>();
  private final Map<List<Object>, Optional<Rating>> medians = new HashMap<>();

  Baseline(List<HostReport> hosts) {
    this.hosts = hosts;
    hosts.forEach(
        host -> names(host.host(), host.listedAs()).forEach(name -> byName.put(name, host)));
  }

  Optional<HostReport> find(HostCase host) {
    return names(host.name(), host.attendee.listedAs())
        .map(byName::get)
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** Returns the host's earlier rate on that hardware, or else the median of its twins then. */
  Optional<Rating> rateOf(HostCase host, Measurement now, Component component) {
    Optional<Rating> own = find(host).flatMap(earlier -> ownRate(earlier, host, now));
    if (own.isPresent()
        || !component.isIdentified(requireNonNull(host.seen.facts), now.subject().part())) {
      return own;
    }
    Machine machine = requireNonNull(host.seen.machine);
    boolean fellBack = machine.fallbackReason() != null;
    List<Object> key =
        List.of(now.test(), now.subject().kind(), now.subject().load(), machine.kernel(), fellBack);
    return medians.computeIfAbsent(key, unused -> medianOfTwins(host, now));
  }

  private static Optional<Rating> ownRate(HostReport earlier, HostCase host, Measurement now) {
    Subject subject = now.subject();
    // A check that did not record the hardware has only the CPU's name to go by.
    boolean sameCpuName = cpuOf(earlier).equals(requireNonNull(host.seen.facts).cpu());
    Comparator<Rating> samePartFirst =
        Comparator.comparing(rating -> !rating.subject().part().equals(subject.part()));
    Predicate<String> isSame = was -> was.isEmpty() ? sameCpuName : was.equals(subject.hardware());
    return comparableRatings(earlier, host, now.test())
        .filter(rating -> isSame.test(rating.subject().hardware()))
        .min(samePartFirst.thenComparing(slowestFirst(subject)));
  }

  private Optional<Rating> medianOfTwins(HostCase host, Measurement now) {
    List<Rating> twins =
        hosts.stream()
            .flatMap(earlier -> comparableRatings(earlier, host, now.test()))
            .filter(rating -> rating.subject().kind().equals(now.subject().kind()))
            .sorted(slowestFirst(now.subject()))
            .toList();
    return twins.isEmpty() ? Optional.empty() : Optional.of(twins.get((twins.size() - 1) / 2));
  }

  private static Comparator<Rating> slowestFirst(Subject subject) {
    return comparingDouble(rating -> subject.expected(rating.subject(), rating.rate()));
  }

  /** A kernel that the user chose makes another test. Falling back on one is a fault. */
  private static Stream<Rating> comparableRatings(HostReport earlier, HostCase host, String test) {
    Machine now = requireNonNull(host.seen.machine);
    boolean otherKernel =
        USE_THE_KERNEL.contains(test)
            && earlier.measured() != null
            && !earlier.measured().kernel().startsWith(now.kernel());
    return otherKernel && now.fallbackReason() == null ? Stream.empty() : ratings(earlier, test);
  }

  static Stream<Rating> ratings(HostReport host, String test) {
    return host.reportOn(test).flatMap(report -> report.wholeMeasurements().stream());
  }

  private static String cpuOf(HostReport host) {
    return host.facts() != null
        ? host.facts().cpu()
        : host.measured() != null ? host.measured().cpu() : "";
  }

  private static Stream<String> names(String host, @Nullable String listedAs) {
    return Stream.concat(Stream.of(host), Stream.ofNullable(listedAs))
        .map(name -> name.toLowerCase(Locale.ROOT));
  }
}

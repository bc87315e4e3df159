package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNull;

import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Healthy;
import dev.nimsum.check.verdict.HostReport;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.check.verdict.Observation.Measurement;
import dev.nimsum.check.verdict.Observation.Uptime;
import dev.nimsum.check.verdict.Subject;
import dev.nimsum.check.workload.BurnInTask.Done;
import dev.nimsum.check.workload.ExecutorPool.Member;
import dev.nimsum.spark.Cost;
import dev.nimsum.spark.Executor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sums up the burn-in's answers, and makes measurements of them. Its size follows the hosts. */
final class BurnInLog {
  /** Garbage collection and a busy driver explain a silence of two tasks and this much more. */
  private static final double LONGEST_SILENCE = 8;

  /** With less behind it, a rate is noise. */
  private static final double FEWEST_SECONDS = 2;

  /** A host must have been at work for this share of a test, but for a second. */
  private static final double LEAST_PRESENCE = 0.75;

  /** An executor's last answer, by the clock and by the time during which anyone answered. */
  private record Last(double at, double answeringSeconds) {}

  /** A host's time, of which each part counts the less the longer ago it was. */
  private static final class Lately {
    /** It fades by a factor of e over so many tasks. */
    static final double TASKS = 3;

    double at;
    double offeredSeconds;
    double runningSeconds;

    void add(double offered, double running, double now, double taskSeconds) {
      double kept = Math.exp(-(now - at) / (TASKS * taskSeconds));
      offeredSeconds = kept * offeredSeconds + offered;
      runningSeconds = kept * runningSeconds + running;
      at = now;
    }
  }

  /** A host's time, over all the tests. */
  private static final class Host {
    final Map<CoreWorkload, CoreSums> tests = new LinkedHashMap<>();
    final Set<Integer> cpus = new HashSet<>();
    final Introduction introduction;
    int cores;
    double offeredSeconds;
    double busySeconds;
    double runningSeconds;
    final Lately lately = new Lately();

    Host(Introduction introduction) {
      this.introduction = introduction;
    }

    double busyShare() {
      return Math.min(1, busySeconds / offeredSeconds);
    }
  }

  private final Plan plan;
  private final Consumer<Observation> observer;
  private final Map<String, Host> hosts = new TreeMap<>();
  private final Map<Executor, Last> lastAnswers = new HashMap<>();
  private double seconds;
  private double answeringSeconds;
  private double usualBusyShare = 1;
  private boolean hasNews;

  BurnInLog(Plan plan, Consumer<Observation> observer) {
    this.plan = plan;
    this.observer = observer;
  }

  /** Returns how long the burn-in has run. */
  double seconds() {
    return seconds;
  }

  /** Counts an executor's time from now on. {@code cores} are those of its whole host. */
  void expect(Member member, int cores, double at) {
    Host host = hosts.computeIfAbsent(member.host, name -> new Host(member.introduction));
    host.cores = Math.max(host.cores, cores);
    lastAnswers.put(member.executor, new Last(at, answeringSeconds));
  }

  void forget(Executor executor) {
    lastAnswers.remove(executor);
  }

  /** Takes in an answer, and returns for how long its executor was silent if that is a fault. */
  OptionalDouble add(Member member, CoreWorkload test, Done done, double at, double taskSeconds) {
    Host host = requireNonNull(hosts.get(member.host));
    host.tests.computeIfAbsent(test, unused -> new CoreSums(test, plan)).add(done, at);
    return addTime(member, done, at, taskSeconds);
  }

  /** Takes in only an answer's time, so that a rerun does not count as time that a host lost. */
  OptionalDouble addTime(Member member, Done done, double at, double taskSeconds) {
    hasNews = true;
    answeringSeconds += Math.min(Math.max(0, at - seconds), 2 * taskSeconds);
    seconds = Math.max(seconds, at);
    Host host = requireNonNull(hosts.get(member.host));
    Cost cost = done.cost();
    host.cpus.addAll(cost.cpus());
    Last last = lastAnswers.replace(member.executor, new Last(at, answeringSeconds));
    if (last == null) {
      return OptionalDouble.empty();
    }
    double offered = member.executor.slots() * (at - last.at);
    host.offeredSeconds += offered;
    host.busySeconds += done.busySeconds();
    // Preparing a task and collecting our own garbage are no time that the host lost.
    double collecting = Math.min(cost.gcSeconds(), Math.max(0, cost.seconds() - cost.cpuSeconds()));
    double ownSeconds = done.busySeconds() - cost.seconds() + collecting;
    double running = cost.cpuSeconds() + ownSeconds / crowding(host);
    host.runningSeconds += running;
    host.lately.add(offered, running, at, taskSeconds);
    double silence = answeringSeconds - last.answeringSeconds;
    return silence > LONGEST_SILENCE + 2 * taskSeconds
        ? OptionalDouble.of(silence)
        : OptionalDouble.empty();
  }

  /** Reports every host's rates, if there have been answers since the last time. */
  void report() {
    if (!hasNews) {
      return;
    }
    hasNews = false;
    // The gaps between tasks that even healthy hosts have are the driver's.
    List<Host> atWork = hosts.values().stream().filter(host -> host.offeredSeconds > 0).toList();
    usualBusyShare = atWork.isEmpty() ? 1 : Healthy.among(atWork, Host::busyShare).value();
    for (Host host : hosts.values()) {
      host.tests.forEach((test, sums) -> report(host, test, sums));
    }
  }

  private void report(Host host, CoreWorkload test, CoreSums sums) {
    observer.accept(
        sums.coverage(host.introduction.machine(), host.cores, gapIn(host, test, sums)));
    measure(host, test, sums, false);
  }

  /** Reports a repeat. It can show faster processors, but gives no lost time back. */
  void reportRepeat(String name, CoreWorkload test, CoreSums sums) {
    Host host = requireNonNull(hosts.get(name));
    CoreSums first = host.tests.get(test);
    if (first != null && gapIn(host, test, first) == null && gapIn(host, test, sums) == null) {
      measure(host, test, sums, true);
    }
  }

  private @Nullable String gapIn(Host host, CoreWorkload test, CoreSums sums) {
    double planned = plan.secondsOf(test);
    if (sums.presence(host.cores, crowding(host)) < LEAST_PRESENCE * planned - 1) {
      return "it came late, left early or got too little work in the " + test.name() + " test";
    }
    if (planned < FEWEST_SECONDS) {
      return null;
    }
    if (sums.isBoxed(host.introduction.machine())) {
      return "its JVM left the kernel's vectors on the heap, which spoils its rate";
    }
    int processors = Math.min(host.cores, host.introduction.facts().processors());
    return test.whyTooSmall(sums.parts(), processors).orElse(null);
  }

  private void measure(Host host, CoreWorkload test, CoreSums sums, boolean repeat) {
    Facts facts = host.introduction.facts();
    String name = host.introduction.machine().host();
    double planned = plan.secondsOf(test);
    double ran = host.runningSeconds / host.offeredSeconds / usualBusyShare;
    double running = host.offeredSeconds > 0 ? Math.min(1 / crowding(host), ran) : 1;
    double watched = host.offeredSeconds / host.cores;
    boolean sound = planned >= FEWEST_SECONDS && gapIn(host, test, sums) == null;
    Subject.Role role = sound ? Subject.Role.WHOLE : Subject.Role.SHOWN;
    Subject subject = new Subject("", facts.cpuKind(), facts.size(), host.cores, role);
    String where = host.cores == 1 ? "on its one core" : "on each of " + host.cores + " cores";
    double rate = Math.rint(sums.ratePerCpuSecond() * running);
    double leeway = Observation.leewayOver(Math.max(1, sums.seconds() / host.cores));
    // Others are a control only for a host that was there at the same time.
    boolean wasThere = watched >= Math.max(FEWEST_SECONDS, LEAST_PRESENCE * seconds - 1);
    double atTheEnd = shareAtTheEnd(host, watched);
    Uptime uptime = wasThere ? new Uptime(running * crowding(host), watched, atTheEnd) : null;
    Measurement whole =
        new Measurement(test.name(), name, subject, where, rate, planned, leeway, repeat, uptime);
    observer.accept(whole);
    if (sound) {
      SlowestProcessors.of(whole, sums.byProcessor(), facts).forEach(observer);
    }
  }

  /** In a shorter burn-in the whole time tells as much. */
  private static double shareAtTheEnd(Host host, double watched) {
    return watched < LONGEST_SILENCE
        ? 0
        : Math.min(1, crowding(host) * host.lately.runningSeconds / host.lately.offeredSeconds);
  }

  private static double crowding(Host host) {
    return HostReport.crowding(host.cores, host.cpus.size(), host.introduction.facts());
  }
}

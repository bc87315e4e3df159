package dev.nimsum.check.workload;

import static java.util.Objects.requireNonNull;

import dev.nimsum.check.Roster;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Facts;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.spark.Executor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The executors of a check: each is asked who it is, and warmed up if it is wanted. */
final class ExecutorPool {

  /** An executor that has said who it is. */
  static final class Member {
    final Executor executor;
    final String host;
    final Introduction introduction;
    final Timetable timetable;
    boolean warm;

    /** The last test of the burn-in that it was given a task of. */
    String test = "";

    /** Only so many of its wrong answers are run again. */
    int reruns;

    Member(Executor executor, String host, Introduction introduction) {
      this.executor = executor;
      this.host = host;
      this.introduction = introduction;
      timetable = new Timetable(executor.slots());
    }

    Facts facts() {
      return introduction.facts();
    }
  }

  private final Session session;
  private final Roster roster;
  private final Map<Executor, Member> members = new LinkedHashMap<>();
  private final Map<String, Integer> coresByHost = new HashMap<>();
  private final Map<String, Introduction> firstByHost = new HashMap<>();
  private final Set<Long> ramSizes = new LinkedHashSet<>();
  private List<Member> ready = List.of();
  private int slots;
  private boolean changed;

  ExecutorPool(Session session, Roster roster) {
    this.session = session;
    this.roster = roster;
  }

  /** Returns those that are warm, and can be trusted with work. */
  List<Member> ready() {
    if (changed) {
      changed = false;
      ready = members.values().stream().filter(member -> member.warm).toList();
      slots = ready.stream().mapToInt(member -> member.executor.slots()).sum();
    }
    return ready;
  }

  int slots() {
    return ready().isEmpty() ? 0 : slots;
  }

  /** Returns one for each host. */
  SortedMap<String, Member> onePerHost() {
    SortedMap<String, Member> byHost = new TreeMap<>();
    ready().forEach(member -> byHost.putIfAbsent(member.host, member));
    return byHost;
  }

  /** Returns how a host's counters have grown since it first came. */
  Map<String, Double> growth(String host, Map<Counter, Double> now) {
    return ReadCounters.growth(requireNonNull(firstByHost.get(host)).counters(), now);
  }

  /** Drops those that are gone, and takes each newcomer a step further. */
  void update() {
    Set<Executor> usable = new LinkedHashSet<>(session.cluster.watch().usable());
    for (Member member : List.copyOf(members.values())) {
      if (!usable.contains(member.executor)) {
        drop(member);
      }
    }
    Predicate<String> wanted = roster.wanted();
    for (Executor executor : usable) {
      Member member = members.get(executor);
      boolean free = executor.slots() > 0 && session.dispatcher.pendingOn(executor) == 0;
      if (free && member == null) {
        introduce(executor);
      } else if (free && member != null && !member.warm && wanted.test(member.host)) {
        session.ask(executor, new WarmUp(session.plan), done -> join(member));
      }
    }
  }

  private void drop(Member gone) {
    members.remove(gone.executor);
    coresByHost.merge(gone.host, gone.warm ? -gone.executor.slots() : 0, Integer::sum);
    session.burnIn.forget(gone.executor);
    changed = true;
  }

  /** Tells whether every executor has said who it is, and is warm unless it is not wanted. */
  boolean isComplete() {
    Predicate<String> wanted = roster.wanted();
    for (Executor executor : session.cluster.watch().usable()) {
      if (executor.slots() > 0 && !members.containsKey(executor)) {
        return false;
      }
    }
    return session.dispatcher.pending() == 0
        && members.values().stream().noneMatch(member -> !member.warm && wanted.test(member.host));
  }

  private void introduce(Executor executor) {
    long asked = System.currentTimeMillis();
    Introduction.Ask ask = new Introduction.Ask(session.plan.kernel());
    session.ask(executor, ask, said -> enrol(executor, said, asked));
  }

  private void enrol(Executor executor, Introduction said, long askedMillis) {
    roster.identify(executor.host(), said.identity());
    String host = roster.nameOf(executor.host());
    Facts facts = said.factsAsSeenBetween(askedMillis, System.currentTimeMillis());
    Introduction known =
        said.withMachine(said.machine().withHost(host))
            .withFacts(facts.withNominalRamBytes(nominalRamOf(facts)));
    firstByHost.putIfAbsent(host, known);
    members.put(executor, new Member(executor, host, known));
  }

  /** Rounding could split identical hosts, so the first host of a size sets the figure. */
  private long nominalRamOf(Facts facts) {
    long nominal =
        ramSizes.stream().filter(facts::hasAboutThisMuchRam).findFirst().orElse(facts.ramBytes());
    ramSizes.add(nominal);
    return nominal;
  }

  private void join(Member member) {
    if (members.containsKey(member.executor)) {
      member.warm = true;
      changed = true;
      int cores = coresByHost.merge(member.host, member.executor.slots(), Integer::sum);
      session.burnIn.expect(member, cores, session.now());
      session.observe(
          new Observation.Arrival(
              member.introduction.machine(), member.executor.slots(), member.facts()));
    }
  }

  /** Picks a few hosts like each that is wanted, and gives the other executors back. */
  void chooseControls() {
    Predicate<String> named = roster.wanted();
    Set<String> controls = new ControlChoice(session.plan, members.values()).forHosts(named);
    roster.addControls(controls);
    List<Executor> unwanted = new ArrayList<>();
    for (Member member : members.values()) {
      if (!named.test(member.host) && !controls.contains(member.host)) {
        unwanted.add(member.executor);
      }
    }
    session.services.release(unwanted);
  }
}

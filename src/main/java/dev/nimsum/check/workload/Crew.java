package dev.nimsum.check.workload;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.nimsum.check.Roster;
import dev.nimsum.check.verdict.Counter;
import dev.nimsum.check.verdict.Observation;
import dev.nimsum.spark.Executor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The executors of a check: each is asked who it is, and warmed up if it is wanted. */
final class Crew {
  private static final int CONTROLS_OF_A_KIND = 3;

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
  }

  private final Session session;
  private final Roster roster;
  private final Map<Executor, Member> members = new LinkedHashMap<>();
  private final Map<String, Integer> coresByHost = new HashMap<>();
  private final Map<String, Introduction> firstByHost = new HashMap<>();
  private List<Member> ready = List.of();
  private int slots;
  private boolean changed;

  Crew(Session session, Roster roster) {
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
    return ready().stream()
        .collect(
            toMap(member -> member.host, member -> member, (first, other) -> first, TreeMap::new));
  }

  /** Returns what a host's counters were when it first came. */
  Map<Counter, Double> firstCounters(String host) {
    return requireNonNull(firstByHost.get(host)).counters();
  }

  /** Drops those that are gone, and takes each newcomer a step further. */
  void update() {
    Set<Executor> usable = new LinkedHashSet<>(session.cluster.watch().usable());
    for (Member gone :
        members.values().stream().filter(member -> !usable.contains(member.executor)).toList()) {
      members.remove(gone.executor);
      coresByHost.merge(gone.host, gone.warm ? -gone.executor.slots() : 0, Integer::sum);
      session.burnIn.forget(gone.executor);
      changed = true;
    }
    Predicate<String> wanted = roster.wanted();
    for (Executor executor : usable) {
      Member member = members.get(executor);
      if (executor.slots() > 0 && session.dispatcher.pendingOn(executor) == 0) {
        if (member == null) {
          introduce(executor);
        } else if (!member.warm && wanted.test(member.host)) {
          session.send(
              executor, Double.POSITIVE_INFINITY, new WarmUp(session.plan), done -> join(member));
        }
      }
    }
  }

  /** Tells whether every executor has said who it is, and is warm unless it is not wanted. */
  boolean isComplete() {
    return session.dispatcher.pending() == 0
        && session.cluster.watch().usable().stream()
            .allMatch(one -> one.slots() == 0 || members.containsKey(one))
        && members.values().stream()
            .filter(member -> !member.warm)
            .map(member -> member.host)
            .noneMatch(roster.wanted());
  }

  private void introduce(Executor executor) {
    long asked = System.currentTimeMillis();
    session.send(
        executor,
        Double.POSITIVE_INFINITY,
        new Introduction.Ask(session.plan.kernel()),
        said -> {
          roster.identify(executor.host(), said.identity());
          String host = roster.nameOf(executor.host());
          Introduction known =
              new Introduction(
                  said.machine().on(host),
                  said.identity(),
                  said.factsAsSeenBetween(asked, System.currentTimeMillis()),
                  said.counters(),
                  0,
                  0);
          firstByHost.putIfAbsent(host, known);
          members.put(executor, new Member(executor, host, known));
        });
  }

  private void join(Member member) {
    if (members.containsKey(member.executor)) {
      member.warm = true;
      changed = true;
      session.burnIn.expect(
          member.executor,
          member.introduction,
          coresByHost.merge(member.host, member.executor.slots(), Integer::sum),
          session.now());
      session.observe(
          new Observation.Arrival(
              member.introduction.machine(), member.executor.slots(), member.introduction.facts()));
    }
  }

  /** Picks a few hosts like each that is wanted, and gives the other executors back. */
  void chooseControls() {
    Predicate<String> named = roster.wanted();
    Map<String, Integer> slotsByHost =
        members.values().stream()
            .collect(toMap(member -> member.host, member -> member.executor.slots(), Integer::sum));
    Map<String, Set<String>> hardware = new TreeMap<>();
    members
        .values()
        .forEach(
            member ->
                hardware.put(
                    member.host,
                    session.plan.tests().stream()
                        .flatMap(
                            test ->
                                test.hardwareOf(member.introduction.facts())
                                    .map(kind -> test.name() + kind))
                        .collect(toCollection(TreeSet::new))));
    Set<String> controls = new TreeSet<>();
    for (String host : hardware.keySet().stream().filter(named).toList()) {
      for (String kind : requireNonNull(hardware.get(host))) {
        controls.addAll(
            hardware.keySet().stream()
                .filter(
                    other ->
                        !named.test(other) && requireNonNull(hardware.get(other)).contains(kind))
                .sorted(
                    comparing(
                            (String other) ->
                                !Objects.equals(slotsByHost.get(other), slotsByHost.get(host)))
                        .thenComparing(other -> !controls.contains(other)))
                .limit(CONTROLS_OF_A_KIND)
                .toList());
      }
    }
    roster.addControls(controls);
    session
        .cluster
        .spark()
        .release(
            members.values().stream()
                .filter(member -> !named.test(member.host) && !controls.contains(member.host))
                .map(member -> member.executor)
                .toList());
  }
}

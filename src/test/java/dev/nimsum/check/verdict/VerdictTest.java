package dev.nimsum.check.verdict;

import static dev.nimsum.base.Figures.lowerCase;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.nimsum.check.report.JUnitXml;
import dev.nimsum.check.workload.Fleet;
import dev.nimsum.count.Problem;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A pass needs evidence, blame needs a control, and a control has no advantage. */
class VerdictTest {
  private static final String CORES = "tests: ['integer', 'float']";

  @TempDir Path folder;

  private static String outcome(CheckResult check) {
    return (lowerCase(check.verdict())
            + " "
            + check.status().drain()
            + " "
            + check.status().withheld())
        .replace("a-", "");
  }

  private String baseline(Fleet fleet) {
    fleet.run("--output", folder.toString()).expect(0);
    return "--baseline=" + folder;
  }

  private static String[] words(String flags) {
    return StringUtils.split(Objects.toString(flags, ""));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          all are fit | 3 | | | healthy [] []
          slower cycles | 3 | {kind: 'slow', hosts: ['a-2'], factor: 0.7} | | unhealthy [2] []
          within the tolerance | 3 | {kind: 'slow', hosts: ['a-2'], factor: 0.87} | | healthy [] []
          a dip in a short check | 3 | {kind: 'slow', hosts: ['a-2'], factor: 0.55, to: 9} | --duration 9 | healthy [] []
          a dip in a minute's check | 3 | {kind: 'slow', hosts: ['a-2'], factor: 0.5, from: 31, to: 40} | | healthy [] []
          a dip that lasts | 3 | {kind: 'slow', hosts: ['a-2'], factor: 0.55} | --duration 9 | unhealthy [2] []
          fast again after a long test | 3 | {kind: 'slow', hosts: ['a-2'], factor: 0.55, to: 600} | --duration 600 | unhealthy [2] []
          slow while it is hot | 3 | {kind: 'hot', hosts: ['a-2'], tests: ['float'], factor: 0.62, after: 6} | --duration 20 | unhealthy [2] []
          a repeat gives no lost time back | 3 | {kind: 'paused', hosts: ['a-2'], factor: 0.7} | --duration 9 | unhealthy [2] []
          one of two | 2 | {kind: 'slow', hosts: ['a-2'], factor: 0.72} | | unhealthy [2] []
          two of three are slow | 3 | {kind: 'slow', hosts: ['a-2', 'a-3'], factor: 0.65} | | unhealthy [] [2, 3]
          one is lucky | 3 | {kind: 'slow', hosts: ['a-1'], factor: 1.28} | | healthy [] []
          one of many is very lucky | 7 | {kind: 'slow', hosts: ['a-1'], factor: 3} | | healthy [] []
          a silence in a long check | 2 | {kind: 'silent', hosts: ['a-1'], from: 99, to: 121} | --duration 900 | unhealthy [1] []
          a silence of all | 3 | {kind: 'silent', hosts: ['a'], from: 9, to: 31} | --duration 900 | healthy [] []
          one leaves early | 3 | {kind: 'evicted', hosts: ['a-1'], from: 40} | | incomplete [] []
          one leaves after a busy start | 3 | {kind: 'evicted', hosts: ['a-1'], from: 9}, {kind: 'paused', hosts: ['a-1'], factor: 0.5} | | incomplete [] []
          one comes late | 3 | {kind: 'late', hosts: ['a-1'], from: 50} | | incomplete [] []
          boxed | 3 | {kind: 'boxed', hosts: ['a-1']}, {kind: 'slow', hosts: ['a-1'], tests: ['float'], factor: 0.1} | | incomplete [] []
          boxed and paused | 3 | {kind: 'boxed', hosts: ['a-1']}, {kind: 'paused', hosts: ['a-1'], factor: 0.3} | | unhealthy [1] []
          too short for all | 3 | {kind: 'slow', hosts: ['a-1'], tests: ['integer'], factor: 0.1} | --duration 3 | healthy [] []
          all are below a floor | 2 | | --min-rate disk=3GB | unhealthy [] [1, 2]
          all are above it | 2 | | --min-rate network=15gbit | healthy [] []
          a floor with no link to measure | 1 | | --min-rate network=1gbit | incomplete [] []
          a floor in too short a check | 2 | | --min-rate float=1G --duration 2 | incomplete [] []
          a slow disk | 3 | {kind: 'slow', hosts: ['a-3'], tests: ['disk'], factor: 0.2} | | unhealthy [3] []
          a disk that was busy once | 3 | {kind: 'slow', hosts: ['a-3'], factor: 0.2, to: 1.9} | --tests disk | healthy [] []
          a slow link's other ends are fit | 3 | {kind: 'link', hosts: ['a-3'], nicGbit: 2} | | unhealthy [3] []
          one cut link | 4 | {kind: 'cut', hosts: ['a-1'], peers: ['a-2']} | | unhealthy [] []
          one is cut off | 4 | {kind: 'cut', hosts: ['a-1']} | | unhealthy [1] []
          one dies in a transfer | 4 | {kind: 'dies', hosts: ['a-1'], from: 0.7} | --tests network | unhealthy [1] []
          all are lost | 2 | {kind: 'dies', hosts: ['a'], from: 9} | --wait 5 | unhealthy [] [1, 2]
          most are unfit, in different ways | 5 | {kind: 'dies', hosts: ['a-1', 'a-2'], from: 9}, {kind: 'paused', hosts: ['a-3'], factor: 0.5} | | unhealthy [] [1, 2, 3]
          all are wrong | 2 | {kind: 'wrong', hosts: ['a'], tests: ['float']} | | mismatch [] [1, 2]
          missing | 1 | | --hosts a-1,192.0.2.1 --wait 9 | unhealthy [192.0.2.1] []
          nobody came | 0 | | --wait 9 | incomplete [] []
          lost packets | 4 | {kind: 'lossy', hosts: ['a-2'], factor: 0.02} | | unhealthy [2] []
          all lose packets | 4 | {kind: 'lossy', hosts: ['a'], factor: 0.02} | | healthy [] []
          an uncorrected error | 1 | {kind: 'counts', hosts: ['a'], counters: {MEMORY_UNCORRECTED: 1}} | --tests disk | unhealthy [1] []
          many corrected errors | 3 | {kind: 'counts', hosts: ['a-2'], counters: {MEMORY_CORRECTED: 400}} | | unhealthy [2] []
          a few corrected errors | 3 | {kind: 'counts', hosts: ['a-2'], counters: {MEMORY_CORRECTED: 3}} | | healthy [] []
          a drill of slowness | 1 | | --inject-fault slow | unhealthy [1] []
          a drill that leaves no trace | 1 | | --inject-fault slow --duration 1 | incomplete [] []
          at the limit | 10 | {kind: 'dies', hosts: ['a-1', 'a-2'], from: 9} | --max-drain 2 | unhealthy [1, 2] []
          past the limit | 10 | {kind: 'dies', hosts: ['a-1', 'a-2'], from: 9} | --max-drain 1 | unhealthy [] [1, 2]
          at a share | 10 | {kind: 'dies', hosts: ['a-1', 'a-2'], from: 9} | --max-drain 20% --hosts A-1 --drain-as listed | unhealthy [A-1, 2] []
          past a share | 10 | {kind: 'dies', hosts: ['a-1', 'a-2'], from: 9} | --max-drain 19% | unhealthy [] [1, 2]
          any share allows one | 10 | {kind: 'dies', hosts: ['a-1'], from: 9} | --max-drain 1% | unhealthy [1] []
          a mended host | 9 | {kind: 'slow', hosts: ['a-1', 'a-9'], factor: 0.2} | --only a-5 | healthy [] []
          one that is still slow | 9 | {kind: 'link', hosts: ['a-5'], nicGbit: 1} | --only a-5 | unhealthy [5] []
          its neighbours are sick too | 8 | {kind: 'slow', hosts: ['a-1', 'a-2', 'a-3', 'a-4'], factor: 0.5} | --only a-1 | unhealthy [1] []
          one with no control | 1 | | --only a-1 | incomplete [] []
          """)
  void likeHosts(String name, int hosts, String faults, String flags, String expected) {
    assertThat(outcome(Fleet.small(hosts, Objects.toString(faults, "")).check(words(flags))))
        .as(name)
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          fewer slots | slots: 5 | | healthy [] []
          more slots than processors | slots: 24 | | healthy [] []
          an older generation of that name | cpuId: '6.85.4', speed: 0.3 | | healthy [] []
          another disk | disk: 'hdd', diskMBps: 150 | | healthy [] []
          many directories on one disk | directories: 12 | | healthy [] []
          another card | nic: 'old', nicGbit: 1 | | healthy [] []
          a lone model that is starved | cpu: 'old' | {kind: 'paused', hosts: ['b-1'], factor: 0.6} | unhealthy [b-1] []
          a DIMM is gone | ramGB: 224 | | healthy [] []
          a DIMM is gone, and it is slow | ramGB: 224 | {kind: 'slow', hosts: ['b-1'], factor: 0.3} | unhealthy [b-1] []
          two lost a DIMM, and are slow | ramGB: 224, hosts: 2 | {kind: 'slow', hosts: ['b'], tests: ['float'], factor: 0.3} | unhealthy [b-1, b-2] []
          a quarter of the channels | ramGB: 64, memoryGBps: 16 | | healthy [] []
          no hyper-threads, and slow | threads: 1 | {kind: 'slow', hosts: ['b-1'], tests: ['float'], factor: 0.33} | unhealthy [b-1] []
          a cheaper size of that CPU | ramGB: 32, speed: 0.65 | | healthy [] []
          about the same RAM | ramGB: 254 | {kind: 'slow', hosts: ['b-1'], tests: ['float'], factor: 0.7} | unhealthy [b-1] []
          a lone model that crawls | cpu: 'old', speed: 0.05 | | incomplete [] []
          a lone disk that crawls | disk: 'spare', diskMBps: 4 | | incomplete [] []
          two such disks | disk: 'spare', diskMBps: 4, hosts: 2 | | incomplete [] []
          a lone card that crawls | nic: 'old', nicGbit: 0.1 | | incomplete [] []
          slow, with fewer slots | slots: 2 | {kind: 'slow', hosts: ['b-1'], tests: ['float'], factor: 0.35} | unhealthy [b-1] []
          one sick processor | slots: 8 | {kind: 'slow', hosts: ['b-1'], tests: ['float'], factor: 0.1, processors: [3, 3]} | unhealthy [b-1] []
          one processor at half speed | slots: 8 | {kind: 'slow', hosts: ['b-1'], tests: ['float'], factor: 0.5, processors: [3, 3]} | healthy [] []
          all of a dozen disks are slow | disks: 12 | {kind: 'slow', hosts: ['b-1'], tests: ['disk'], factor: 0.2} | unhealthy [b-1] []
          """)
  void anOddHostAmongOthers(String name, String odd, String faults, String expected) {
    Fleet fleet =
        Fleet.of(
            "{groups: [{hosts: 5, cores: 4}, {name: 'b', cores: 4, %s}], faults: [%s]}"
                .formatted(odd, Objects.toString(faults, "")));
    assertThat(outcome(fleet.check())).as(name).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          alone, so nothing shows a quiet night | 1 | {kind: 'slow', hosts: ['a'], factor: 0.6} | unhealthy [] [1]
          a busy night | 3 | {kind: 'paused', hosts: ['a'], factor: 0.6} | unhealthy [] [1, 2, 3]
          a night that tips one over | 3 | {kind: 'paused', hosts: ['a-1', 'a-2'], factor: 0.82}, {kind: 'paused', hosts: ['a-3'], factor: 0.77} | unhealthy [] [3]
          half its processors are gone | 3 | {kind: 'offline', hosts: ['a-2'], processors: [1, 1]} | unhealthy [2] []
          """)
  void afterAQuietNight(String name, int hosts, String faults, String expected) {
    assertThat(outcome(Fleet.small(hosts, faults).check(baseline(Fleet.small(hosts, "")))))
        .as(name)
        .isEqualTo(expected);
  }

  @Test
  void moreTasksThanInTheBaselineAreNoFault() {
    String first =
        baseline(
            Fleet.of(
                "{groups: [{hosts: 2, cores: 4, slots: 4}, {name: 'b', hosts: 3, cores: 4, slots: 4}]}"));
    assertThat(
            outcome(
                Fleet.of(
                        "{groups: [{hosts: 2, cores: 4}, {name: 'b', hosts: 3, cores: 4, slots: 4}]}")
                    .check(first)))
        .isEqualTo("healthy [] []");
  }

  @Test
  void aCauseSaysWhatWasMeasuredAgainstWhomAndWhy() {
    HostReport slow =
        Fleet.of(
                "{groups: [{hosts: 3, cores: 16, threads: 1}], faults: [{kind: 'slow', hosts: ['a-2'], %s, factor: 0.55, processors: [8, 15]}, {kind: 'counts', hosts: ['a-2'], counters: {THERMAL_THROTTLES: 41}}, {kind: 'link', hosts: ['a-2'], nicGbit: 1}]}"
                    .formatted(CORES))
            .check()
            .hosts()
            .get(0);
    assertThat(slow.tests().get("float").cause())
        .matches(
            "float ran at 2\\... G/s on processors 8-15 \\(socket 1\\); that is 5.% of .* G/s, the rate expected from a-[13], which has the same CPU model, processors and RAM; throttled 41 times for heat.*");
    assertThat(slow.tests().get("network").cause()).contains("when sending", "when receiving");
    assertThat(slow.tests().get("disk").outcome()).isEqualTo(TestReport.Outcome.PASSED);
    assertThat(slow.counters())
        .containsEntry("thermalThrottles", 41.0)
        .doesNotContainKey("stealSeconds");
  }

  @Test
  void aReleasedBaselineStillJudgesItsOwnHosts() throws IOException {
    Path released = Path.of("src/test/resources/released/16dacdb/healthy");
    String stored = Files.readString(released.resolve("results.json"));
    HostReport earlier = CheckResult.read(Json.parse(stored)).hosts().get(0);
    Files.writeString(
        folder.resolve("results.json"), stored.replace('"' + earlier.host() + '"', "\"a-1\""));
    Fleet fleet =
        Fleet.of(
            "{groups: [{threads: 1, sockets: 1, cores: %d, cpu: '%s', speed: %s}]}"
                .formatted(earlier.cores(), earlier.measured().cpu(), earlier.rate() / 30e9));
    assertThat(outcome(fleet.check("--baseline=" + folder))).isEqualTo("healthy [] []");
    fleet.groups.get(0).speed /= 2;
    Map<String, TestReport> tests = fleet.check("--baseline=" + folder).hosts().get(0).tests();
    assertThat(tests.get("integer").outcome()).isEqualTo(TestReport.Outcome.FAILED);
    assertThat(tests.get("float").outcome()).isEqualTo(TestReport.Outcome.UNJUDGED);
  }

  @Test
  void driftIsToldInAFewLinesAndDrainsNobody() {
    String groups =
        "{groups: [{hosts: 20, cores: 2, disks: %d}, {name: 'b', hosts: 40, cores: 2, disks: 3}]}";
    CheckResult check =
        Fleet.of(groups.formatted(2)).check(baseline(Fleet.of(groups.formatted(3))));
    assertThat(check.verdict()).isEqualTo(Health.HEALTHY);
    assertThat(check.status().findings())
        .containsExactly(
            "local directories changed from 3 to 2 since the baseline: a-1, a-10, a-11, a-12, a-13 and 15 more",
            "local directories is 2, against 3 on 40 hosts: a-1, a-10, a-11, a-12, a-13 and 15 more");
  }

  @Test
  void onlyTheNamedHostAndAFewLikeItWork() {
    CheckResult check =
        Fleet.of(
                "{groups: [{hosts: 20, cores: 2}, {name: 'b', hosts: 20, cores: 4, cpu: 'new', nic: 'new', disk: 'new'}]}")
            .check("--only", "b-7");
    assertThat(check.verdict()).isEqualTo(Health.HEALTHY);
    assertThat(check.hosts()).map(HostReport::host).containsExactly("b-7");
    assertThat(check.details().controls()).containsExactly("b-1", "b-11", "b-15", "b-20", "b-5");
    assertThat(check.details().environment().machines()).hasSize(6);
  }

  @Test
  void aCheckThatWasStoppedCallsNobodySlow() {
    FakeSpark spark = Fleet.small(3, "{kind: 'slow', hosts: ['a-2'], factor: 0.5}").start();
    spark.after(64, () -> spark.stall(60));
    assertThat(outcome(Fleet.resultOf(Fleet.run(spark)))).isEqualTo("incomplete [] []");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 7, 15, 19, 21, 23})
  void anExecutorThatIsLostWhenTheDriverStoodStillIsNotDrained(int at) {
    FakeSpark spark = Fleet.small(3, "").start();
    spark.after(at, () -> spark.stall(22));
    spark.after(
        at + 1,
        () -> spark.remove(spark.executors().executors().get(0), "Executor heartbeat timed out"));
    assertThat(outcome(Fleet.resultOf(Fleet.run(spark, "--duration", "12"))))
        .isIn("healthy [] []", "incomplete [] []");
  }

  @Test
  void hostsThatHangOneAfterAnotherCannotProlongACheck() {
    String faults =
        IntStream.range(0, 8)
            .mapToObj(
                i -> "{kind: 'silent', hosts: ['a-%d'], from: %d}".formatted(i + 1, 9 + 11 * i))
            .collect(joining(", "));
    FakeSpark spark = Fleet.small(20, faults).start();
    CheckResult check = Fleet.resultOf(Fleet.run(spark, "--duration", "10"));
    assertThat(spark.seconds()).as("with five seconds of roll call").isLessThan(5 + 10 + 60);
    assertThat(check.status().findings()).anyMatch(finding -> finding.startsWith("time ran out"));
    assertThat(check.status().drain()).contains("a-1").allMatch(host -> host.matches("a-[1-8]"));
  }

  @Test
  void sixHoursOfEvidenceTakeNoMoreRoomThanOne() {
    Function<String, Integer> size =
        duration ->
            Fleet.small(2, "")
                .run("--tests", "float", "--duration", duration)
                .expect(0)
                .out()
                .length();
    assertThat(size.apply("6h")).isCloseTo(size.apply("1h"), within(200));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          virtual: true | diskMBps: 150 | incomplete [] []
          virtual: true | diskMBps: 1400 | healthy [] []
          virtual: true | diskMBps: 450, ramGB: 64 | healthy [] []
          virtual: true | diskMBps: 150, ramGB: 64 | incomplete [] []
          virtual: true | diskMBps: 450, ramGB: 1024 | incomplete [] []
          nic: '' | nicGbit: 1, ramGB: 1024 | incomplete [] []
          disk: 'PERC H730P Mini' | diskMBps: 150 | incomplete [] []
          virtual: true | diskMBps: 10 | incomplete [] []
          nic: '' | nicGbit: 20 | healthy [] []
          nic: '' | nicGbit: 1 | incomplete [] []
          nic: '' | nicGbit: 1, hosts: 3 | incomplete [] []
          """)
  void aHiddenPartThatIsSlowerThanItsMachineIsSmallerIsNeitherPassedNorDrained(
      String hidden, String slower, String expected) {
    Fleet fleet =
        Fleet.of(
            "{groups: [{hosts: 5, cores: 2, %s}, {name: 'b', cores: 2, %1$s, %s}]}"
                .formatted(hidden, slower));

    assertThat(outcome(fleet.check())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"m5n.large, healthy [] []", "m5.xlarge, incomplete [] []"})
  void instancesAreRelativesOnlyWithinTheirFamily(String faster, String expected) {
    Fleet fleet =
        Fleet.of(
            """
            {groups: [{hosts: 3, cores: 2, virtual: true, instanceType: 'm5.large', nicGbit: 10},
                      {name: 'b', hosts: 3, cores: 2, virtual: true, instanceType: '%s'}]}
            """
                .formatted(faster));

    assertThat(outcome(fleet.check())).isEqualTo(expected);
  }

  @Test
  void aLinkThatWasTimedAgainstSmallerMachinesIsNotHeldAgainstLargerOnes() {
    Fleet fleet =
        Fleet.of(
            """
            {groups: [{hosts: 6, cores: 2, nic: '', nicGbit: 3, ramGB: 16},
                      {name: 'b', hosts: 3, cores: 2, nic: '', ramGB: 256},
                      {name: 'c', cores: 2, nic: '', ramGB: 512}]}
            """);

    assertThat(outcome(fleet.check())).isEqualTo("healthy [] []");
  }

  @Test
  void aHostThatGivesWrongAnswersIsWrongAlone() {
    CheckResult check =
        Fleet.small(
                3, "{kind: 'wrong', hosts: ['a-1']}, {kind: 'paused', hosts: ['a-1'], factor: 0.3}")
            .check("--duration", "12");

    assertThat(check.hosts().get(0).problems()).containsExactly(Problem.WRONG);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {kind: 'paused', hosts: ['a-1'], factor: 0.5}, {kind: 'link', hosts: ['a-2'], nicGbit: 1} | too many to drain automatically
          {kind: 'paused', hosts: ['a-1', 'a-2'], factor: 0.5} | slow in the same way, which points to the cluster
          """)
  void onlyHostsThatFailedAlikeShareACause(String faults, String finding) {
    assertThat(Fleet.small(3, faults).check().status().findings().get(0)).contains(finding);
  }

  @Test
  void aMemoryTestThatFitsInTheCacheIsNoPass() {
    CheckResult check =
        Fleet.of("{groups: [{hosts: 2, cores: 2}, {name: 'b', cores: 2, ramGB: 0.01}]}").check();

    assertThat(outcome(check)).isEqualTo("incomplete [] []");
    assertThat(check.error()).contains("b-1: the memory test got under 128 MB");
  }

  @Test
  void aShuffleThatWasNeverFetchedIsNoPass() {
    assertThat(Fleet.small(3, "{kind: 'displaced', hosts: ['a-2']}").check().error())
        .contains("a-2: the shuffle did not");
  }

  @Test
  void aBaselineFromAnotherKernelStillServesTheOtherTestsAndSaysSo() {
    CheckResult check = Fleet.small(1, "").check(baseline(Fleet.small(1, "")), "--kernel=scalar");

    assertThat(check.status().findings())
        .anyMatch(finding -> finding.startsWith("the baseline was not used in the integer test"))
        .anyMatch(finding -> finding.startsWith("the baseline was not used in the memory test"));
    assertThat(check.hosts().get(0).tests().get("float").outcome())
        .isEqualTo(TestReport.Outcome.PASSED);
  }

  @Test
  void anExecutorThatHitItsMemoryLimitLeavesItsHostUntestedWithARemedy() {
    FakeSpark spark = Fleet.small(3, "").start();
    spark.after(
        20,
        () -> spark.remove(spark.executors().executors().get(0), "termination reason: OOMKilled"));

    CheckResult check = Fleet.resultOf(Fleet.run(spark));

    assertThat(outcome(check)).isEqualTo("incomplete [] []");
    assertThat(check.error()).contains("a-1", "OOMKilled", "raise spark.executor.memoryOverhead");
  }

  @Test
  void aFloorOrABaselineSettlesACheaperVolume(@TempDir Path folder) {
    Fleet fleet =
        Fleet.of(
            "{groups: [{hosts: 4, cores: 2, virtual: true}, {name: 'b', cores: 2, virtual: true, diskMBps: 250}]}");
    fleet.run("--output", folder.toString()).expect(1);
    fleet.run("--min-rate", "disk=100MB").expect(0);
    fleet.run("--baseline", folder.toString()).expect(0);
  }

  @Test
  void onlyAFloorExcusesALinkThatBarelyWorks(@TempDir Path folder) {
    Fleet fleet =
        Fleet.of(
            "{groups: [{hosts: 4, cores: 2, virtual: true}, {name: 'b', cores: 2, virtual: true, nicGbit: 0.2}]}");
    fleet.run("--output", folder.toString()).expect(1);
    fleet.run("--baseline", folder.toString()).expect(1);
    fleet.run("--min-rate", "network=100mbit").expect(0);
  }

  @Test
  void aHostThatFailsAtTheEndIsNotAveragedIntoAPass() {
    CheckResult check =
        Fleet.small(2, "{kind: 'paused', hosts: ['a-2'], factor: 0.1, from: 33}")
            .check("--tests", "integer", "--duration", "40");
    assertThat(outcome(check)).isEqualTo("incomplete [] []");
    assertThat(check.error()).contains("a-2: in the last seconds");
    assertThat(JUnitXml.of(check)).contains("skipped=\"1\"");
  }

  @Test
  void aLinkThatNoWorkingCardIsAsSlowAsIsNoPassBetweenTwoHosts() {
    assertThat(outcome(Fleet.small(2, "{kind: 'link', hosts: ['a-2'], nicGbit: 0.08}").check()))
        .isEqualTo("incomplete [] []");
  }
}

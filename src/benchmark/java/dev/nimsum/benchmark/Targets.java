package dev.nimsum.benchmark;

import static dev.nimsum.benchmark.Programs.outputOf;
import static dev.nimsum.benchmark.Programs.start;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.base.Figures;
import dev.nimsum.exact.FibonacciCount;
import dev.nimsum.range.Range;
import dev.nimsum.store.Json;
import dev.nimsum.store.Ledger;
import dev.nimsum.store.Location;
import dev.nimsum.store.StoreWait;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.hadoop.conf.Configuration;

/** Runs nimsum and its peers in turn, and prints the medians and the median ratios. */
final class Targets {
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private record Ratio(String ours, String theirs) {}

  private static final List<Ratio> RATIOS =
      List.of(
          new Ratio("scan", "C yardstick"),
          new Ratio("scan, for each core", "scan on one core"),
          new Ratio("C, for each core", "C on one core"),
          new Ratio("scan", "Spark SQL"),
          new Ratio("scan", "RDD filter"),
          new Ratio("prune", "C yardstick"),
          new Ratio("heaps 1,4,5", "scan"),
          new Ratio("plain-Java scan", "scan"),
          new Ratio("loop kernel", "PlainCount"),
          new Ratio("scan with ledger", "scan"),
          new Ratio("launcher seconds", "spark-submit seconds"));

  private Targets() {}

  public static void main(String[] args) throws Exception {
    Path scratch = Files.createTempDirectory(Path.of("target"), "benchmark");
    Map<String, Callable<Double>> runs = new LinkedHashMap<>();
    runs.put("prune", () -> count("matchesPerSecond", "-k 57 --strategy prune"));

    runs.put("C yardstick", () -> yardstick(CORES, 3));
    runs.put("C on one core", () -> yardstick(1, 2));
    runs.put("scan on one core", () -> count("candidatesPerSecond", "-k 39 --master local[1]"));
    runs.put("scan", () -> count("candidatesPerSecond", "-k 40"));
    runs.put(
        "scan with ledger",
        () ->
            count(
                "candidatesPerSecond",
                "-k 40 --ledger " + scratch.resolve("" + UUID.randomUUID())));
    runs.put("heaps 1,4,5", () -> count("candidatesPerSecond", "-k 40 --heaps 1,4,5"));
    runs.put("Spark SQL", () -> peer(Peer.SQL));
    runs.put("RDD filter", () -> peer(Peer.RDD));
    runs.put("PlainCount", () -> peer(Peer.PLAIN));
    runs.put("loop kernel", () -> count("candidatesPerSecond", "-k 35 --kernel loop"));
    runs.put("plain-Java scan", () -> count("candidatesPerSecond", "-k 38 --kernel scalar"));
    runs.put("launcher seconds", () -> seconds("scripts/nimsum count"));
    runs.put(
        "spark-submit seconds",
        () -> seconds("spark-submit --master local[2] target/nimsum.jar count -k 1"));

    runs.put("seconds to resume 100,000 fragments", () -> resume(scratch, 100_000));
    runs.put("seconds to resume 1,000,000 fragments", () -> resume(scratch, 1_000_000));
    // Leaves the class archive in place, so that no round pays for it.
    seconds("scripts/nimsum count");
    Map<String, List<Double>> samples = alternate(runs, Integer.parseInt(args[0]));
    samples.put(
        "scan, for each core", samples.get("scan").stream().map(rate -> rate / CORES).toList());
    samples.put(
        "C, for each core", samples.get("C yardstick").stream().map(rate -> rate / CORES).toList());
    System.out.println("| Run | Median (a second, or seconds) | Range |\n|---|---|---|");
    samples.forEach((name, values) -> System.out.printf("| %s | %s |%n", name, summary(values)));
    System.out.println("\n| Ratio | Median | Range |\n|---|---|---|");
    for (Ratio ratio : RATIOS) {
      List<Double> ours = samples.get(ratio.ours);
      List<Double> theirs = samples.get(ratio.theirs);
      List<Double> each =
          IntStream.range(0, ours.size()).mapToObj(i -> ours.get(i) / theirs.get(i)).toList();
      System.out.printf("| %s / %s | %s |%n", ratio.ours, ratio.theirs, summary(each));
    }
    System.out.printf(
        "%nPeak memory: %.0f MB at k = 36, and %.0f MB at k = 39%n",
        peakMegabytes(36), peakMegabytes(39));
    CoreSeconds.printTable();
  }

  /**
   * Times the whole process that finishes k = 34, from a ledger that has every other piece of it.
   */
  private static double resume(Path scratch, int fragments) throws Exception {
    Location folder =
        Location.of(
            scratch.resolve("" + UUID.randomUUID()).toString(),
            new Configuration(false),
            System.getProperty("user.dir"),
            StoreWait.byDefault());
    Ledger ledger = Ledger.open(folder, "heaps=1,2,3 strategy=scan", new FibonacciCount()::count);
    long piece = (1L << 34) / fragments / 2;
    for (long first = 1; first < 2 * piece * fragments; first += 2 * piece) {
      ledger.record(Range.of(first, first + piece - 1));
    }
    ledger.snapshot().run();
    return seconds("scripts/nimsum count -k 34 --ledger " + folder);
  }

  private static Map<String, List<Double>> alternate(Map<String, Callable<Double>> runs, int rounds)
      throws Exception {
    Map<String, List<Double>> samples = new LinkedHashMap<>();
    List<String> order = new ArrayList<>(runs.keySet());
    for (int round = 1; round <= rounds; round++, Collections.reverse(order)) {
      for (String name : order) {
        double value = runs.get(name).call();
        samples.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
        System.err.println("round " + round + ", " + name + ": " + Figures.metric(value));
      }
    }
    return samples;
  }

  private static String summary(List<Double> values) {
    double[] all = values.stream().mapToDouble(Double::doubleValue).toArray();
    return "%s | %s to %s"
        .formatted(
            Figures.metric(StatUtils.percentile(all, 50)),
            Figures.metric(StatUtils.min(all)),
            Figures.metric(StatUtils.max(all)));
  }

  private static double count(String field, String options) throws Exception {
    return Json.parse(outputOf(start("scripts/nimsum count --json " + options)))
        .get(field)
        .asDouble();
  }

  /** So many copies at once, several times over. */
  private static double yardstick(int atOnce, int times) throws Exception {
    double secondsForEachCandidate = 0;
    for (int i = 0; i < times; i++) {
      List<Process> copies = new ArrayList<>();
      while (copies.size() < atOnce) {
        copies.add(start("target/native_scan"));
      }
      double rate = 0;
      for (Process copy : copies) {
        rate += Double.parseDouble(outputOf(copy));
      }
      secondsForEachCandidate += 1 / rate / times;
    }
    return 1 / secondsForEachCandidate;
  }

  private static double peer(Peer peer) throws Exception {
    String classes = System.getProperty("java.class.path");
    List<String> command =
        List.of(JAVA, "@conf/jvm.options", "-cp", classes, Peer.class.getName(), peer.name());
    return Double.parseDouble(outputOf(start(command)));
  }

  private static double seconds(String command) throws Exception {
    long began = System.nanoTime();
    outputOf(start(command));
    return (System.nanoTime() - began) / 1e9;
  }

  /** Reads the process's resident high-water mark, as Linux keeps it, until the process ends. */
  private static double peakMegabytes(int k) throws Exception {
    Process run = start("scripts/nimsum count -k " + k);
    double kilobytes = 0;
    while (!run.waitFor(200, TimeUnit.MILLISECONDS)) {
      try (Scanner status = new Scanner(Path.of("/proc/" + run.pid() + "/status"), UTF_8)) {
        if (status.findWithinHorizon("VmHWM:", 0) != null) {
          kilobytes = status.nextLong();
        }
      } catch (NoSuchFileException ended) {
        break;
      }
    }
    outputOf(run);
    return kilobytes / 1024;
  }
}

package dev.nimsum.scale;

import dev.nimsum.Nimsum;
import dev.nimsum.count.ExecutorReport;
import dev.nimsum.kernel.KernelChoice;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Environment;
import dev.nimsum.spark.Machine;
import dev.nimsum.store.Header;
import dev.nimsum.store.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds sweeps from made-up times, on a host with a hostile name. */
public final class Sweeps {
  public static final String HOST = "=1+1,\"</script><img src=x onerror=alert(1)>{{data}}";
  static final double FAILED = -1;

  private final Mode mode;
  private final List<Setting> plan = new ArrayList<>();
  private final List<Trial> trials = new ArrayList<>();
  private SweepRequest request;
  private double fixedSeconds;
  private List<String> hosts = List.of(HOST);

  public Sweeps(Mode mode) {
    this.mode = mode;
  }

  public Sweeps point(int cores, int exponent, int concurrency, double... times) {
    return point(new Setting(cores, exponent), concurrency, times);
  }

  public Sweeps point(Setting setting, int concurrency, double... times) {
    request =
        new SweepRequest(
            mode,
            List.of(),
            List.of(),
            List.of(),
            times.length,
            Strategy.SCAN,
            KernelChoice.AUTO,
            null,
            null);
    int cores = setting.cores();
    Range range = request.rangeOf(setting);
    plan.add(setting);
    for (int i = 0; i < times.length; i++) {
      double seconds = times[i];
      double busy = (seconds - fixedSeconds) * concurrency;
      trials.add(
          new Trial(
              trials.size() + 1,
              i + 1,
              setting,
              range.to(),
              seconds == FAILED ? Verdict.INCOMPLETE : Verdict.VERIFIED,
              seconds == FAILED ? "lost " + HOST : null,
              Nimsum.exact(range.from(), range.to()),
              seconds,
              concurrency,
              List.of(),
              hosts.stream()
                  .map(host -> executorOn(host, cores, range, busy / hosts.size()))
                  .toList(),
              List.of(),
              IntStream.range(0, cores)
                  .mapToObj(task -> new Trial.Span(hosts.get(task % hosts.size()), "0", 0, seconds))
                  .toList(),
              null));
    }
    return this;
  }

  private static ExecutorReport executorOn(String host, int tasks, Range range, double busy) {
    return new ExecutorReport(
        "0", host, "vector", tasks, range.size(), 1, busy, busy, 0, 0, 0, List.of(), List.of());
  }

  /** Shares the trials to come among these hosts. */
  public Sweeps onHosts(String... names) {
    hosts = List.of(names);
    return this;
  }

  /** Has the cores idle for so long in each of the trials to come. */
  public Sweeps idling(double seconds) {
    fixedSeconds = seconds;
    return this;
  }

  public Sweep build() {
    Machine machine = new Machine("0", HOST, "17", "cpu", "vector", 512, null, null, null, 2);
    Environment environment =
        new Environment("3.5", "17", "local[*]", null, null, Map.of(), List.of(machine));
    return Sweep.of(Header.now(Sweep.KIND, "id"), null, request, environment, 0, plan, trials);
  }
}

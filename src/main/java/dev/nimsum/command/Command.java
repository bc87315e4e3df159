package dev.nimsum.command;

import dev.nimsum.base.Clock;
import dev.nimsum.base.ExitCode;
import dev.nimsum.base.UsageException;
import dev.nimsum.spark.ClusterDriver;
import dev.nimsum.spark.Master;
import dev.nimsum.spark.Spark;
import dev.nimsum.spark.SparkSettings;
import dev.nimsum.store.FileNames;
import dev.nimsum.store.Json;
import dev.nimsum.store.Location;
import dev.nimsum.store.Result;
import dev.nimsum.store.ResultStore;
import dev.nimsum.store.StoreWait;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What all commands share. {@link #call} returns the exit code. */
@CommandLine.Command(sortOptions = false, abbreviateSynopsis = true)
public abstract class Command implements Callable<Integer> {
  /** A store's client may need this long to start, however little the user wants to wait. */
  private static final Duration LEAST_FOR_A_STORE = Duration.ofSeconds(5);

  @Spec public CommandSpec spec;
  public @CommandLine.ParentCommand Program program;

  @Option(names = "--json", order = 90)
  public boolean json;

  @Option(names = "--verbose", order = 91)
  public boolean verbose;

  @Option(
      names = {"-h", "--help"},
      order = 92,
      usageHelp = true)
  boolean help;

  private @Nullable Terminal terminal;
  private @Nullable StoreWait storeWait;

  /** Prints {@code object} for {@code --json}, or else lets {@code text} write. */
  public final void print(Object object, Consumer<PrintWriter> text) {
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      Json.print(object, out);
    } else {
      text.accept(out);
    }
    out.flush();
  }

  /** Tells whether all that was printed got out. A full disk or a closed pipe loses it. */
  public final boolean wasPrinted() {
    return !spec.commandLine().getOut().checkError();
  }

  public final boolean wasGiven(String option) {
    return spec.commandLine().getParseResult().hasMatchedOption(option);
  }

  /** Returns the settings by which Spark would find a URI. */
  public final SparkSettings storageSettings() {
    return settingsFor(submittedMaster());
  }

  /** Returns how long to wait for a cluster or a store. */
  public Duration patience() {
    return StoreWait.DEFAULT_LIMIT;
  }

  /** Returns the one wait that all of this command's stores share. */
  public final StoreWait storeWait() {
    if (storeWait == null) {
      Spark borrowed = program.borrowed();
      storeWait =
          new StoreWait(
              ObjectUtils.max(patience(), LEAST_FOR_A_STORE),
              (borrowed == null ? ClusterDriver.ofThisJvm() : ClusterDriver.of(borrowed.settings()))
                  .isOnACluster(),
              borrowed == null ? Clock.SYSTEM : borrowed.clock(),
              terminal()::stopRequested,
              terminal()::say);
    }
    return storeWait;
  }

  public final Location locate(String uri, SparkSettings settings) throws IOException {
    return settings.locate(uri, storeWait());
  }

  /** The same for a place to write to. One that would vanish with this driver is refused. */
  public final Location locateLasting(String uri, SparkSettings settings) throws IOException {
    Location place = locate(FileNames.requireDecoded(uri), settings);
    if (program.borrowed() == null && ClusterDriver.of(settings).wouldLose(place)) {
      throw new UsageException(
          uri
              + " lies in this driver's own folder or container, which a restart does not see; give a URI such as hdfs:///nimsum/NAME, or the full path on a shared mount");
    }
    return place;
  }

  /** Quiets Spark before its first line. A borrowed context keeps its master and its logging. */
  final Master submittedMaster() {
    Spark borrowed = program.borrowed();
    if (borrowed != null) {
      return borrowed.settings().master();
    }
    Logging.configure(verbose);
    return SparkSettings.submittedMaster();
  }

  final SparkSettings settingsFor(Master master) {
    Spark borrowed = program.borrowed();
    return borrowed == null ? SparkSettings.of(master) : borrowed.settings();
  }

  public final Terminal terminal() {
    if (terminal == null) {
      terminal = new Terminal(spec.commandLine().getErr());
    }
    return terminal;
  }

  /** How a run ended. One whose result could not be stored is not settled. */
  public record Delivery<R extends Result>(R result, boolean isStored) {
    public int code() {
      return Math.max(result.exitCode(), isStored ? ExitCode.OK : ExitCode.UNFINISHED);
    }
  }

  /** Stores a result, and meanwhile shows it. Only a pass waits for the store, to be confirmed. */
  public final <R extends Result> Delivery<R> deliver(
      R result, ResultStore<R> store, Consumer<R> show) {
    R last = store.saveLast(result);
    show.accept(last);
    try {
      store.await();
      store.page().ifPresent(page -> terminal().tell("the report is " + page));
      return new Delivery<>(last, true);
    } catch (IOException e) {
      terminal().say(String.valueOf(e.getMessage()));
      return new Delivery<>(last, false);
    }
  }
}

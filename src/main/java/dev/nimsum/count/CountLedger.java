package dev.nimsum.count;

import static dev.nimsum.base.Figures.lowerCase;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Figures;
import dev.nimsum.base.UsageException;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.range.Range;
import dev.nimsum.store.Json;
import dev.nimsum.store.Ledger;
import dev.nimsum.store.Location;
import dev.nimsum.store.Saver;
import dev.nimsum.store.StoreFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;

/** What a count reads from its ledger, and saves in it: ranges, its time and a mismatch. */
final class CountLedger {
  private final CountRecorder recorder;
  private final Ledger ledger;
  private final LedgerMismatches mismatches;
  private final Location folder;
  private final Location ownRun;
  private final Saver saves = new Saver();

  /** Opens the ledger, and enters what earlier runs left. One that is refused is never touched. */
  CountLedger(Location folder, CountRequest request, CountRecorder recorder, Audit audit)
      throws IOException {
    this.folder = folder;
    this.recorder = recorder;
    ownRun = folder.resolve("run-" + UUID.randomUUID() + ".json");
    Search search = request.search();
    ledger = Ledger.open(folder, nameOf(search), ExactCount.of(search.family())::count);
    ledger.warnings().forEach(recorder::warn);
    mismatches = new LedgerMismatches(folder, request, recorder);
    readRuns();
    ledger.verifiedWithin(request.range()).forEach(audit::resume);
  }

  /** The kernel is no part of the name, since every kernel does the same work. */
  private static String nameOf(Search search) {
    return "heaps=%s strategy=%s"
        .formatted(
            StringUtils.join(search.family().multipliers(), ','), lowerCase(search.strategy()));
  }

  private void readRuns() throws IOException {
    List<String> damaged = new ArrayList<>();
    for (Location file : folder.find("run-[0-9a-f-]{36}\\.json")) {
      try {
        recorder.addEarlierRun(Json.bind(Json.parse(file.read().orElse("")), RunRecord.class));
      } catch (IOException | UsageException e) {
        if (e instanceof StoreFailure outage && outage.isSilence()) {
          throw outage;
        }
        damaged.add(file + " (" + e.getMessage() + ")");
      }
    }
    if (!damaged.isEmpty()) {
      recorder.warn("left out of the total time: " + Figures.some(damaged));
    }
  }

  LedgerMismatches mismatches() {
    return mismatches;
  }

  void record(Range verified) {
    ledger.record(verified);
  }

  void saveIfDue(Clock clock, double leastPauseSeconds) throws IOException {
    if (saves.isDue(clock, leastPauseSeconds)) {
      startSaving(true);
    }
  }

  private void startSaving(boolean goesOn) {
    saves.start(ledger.snapshot());
    recorder.thisRun(goesOn).ifPresent(run -> saves.start(() -> ownRun.write(Json.write(run))));
  }

  void finish() throws IOException {
    startSaving(false);
    mismatches.await();
    saves.await();
    mismatches.addThoseOfOtherDrivers();
  }
}

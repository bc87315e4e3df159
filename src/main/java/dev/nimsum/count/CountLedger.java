package dev.nimsum.count;

import static dev.nimsum.base.Figures.lowerCase;

import dev.nimsum.base.Clock;
import dev.nimsum.base.Timer;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.store.Json;
import dev.nimsum.store.Ledger;
import dev.nimsum.store.Location;
import java.io.IOException;
import org.apache.commons.lang3.StringUtils;

/**
 * A count's ledger, and the mismatches noted in it. A driver that found one may have died before it
 * could say so; resuming must not turn that run into a pass.
 */
final class CountLedger {
  private static final double SHORTEST_INTERVAL = 3;
  private static final double LONGEST_INTERVAL = 20;

  private record Note(int schema, Mismatch mismatch) {}

  private final Ledger ledger;
  private final boolean drill;
  private double dueAt = Double.NEGATIVE_INFINITY;

  CountLedger(Location folder, CountRequest request) throws IOException {
    Family family = request.search().family();
    // The kernel is no part of the job's name: either does the same work.
    String job =
        "heaps=%s strategy=%s"
            .formatted(
                StringUtils.join(family.multipliers(), ','),
                lowerCase(request.search().strategy()));
    ledger = Ledger.open(folder, job, ExactCount.of(family)::count);
    drill = request.fault() != null;
  }

  /** Enters what earlier runs left. */
  void resume(Range range, Scorecard score) throws IOException {
    ledger.warnings().forEach(score::warn);
    for (Location file : ledger.notes()) {
      try {
        score.findings.add(Json.bind(Json.parse(file.read()), Note.class).mismatch());
      } catch (IOException e) {
        throw new IOException(
            file + " notes a wrong count, but " + e.getMessage() + "; delete it to go on", e);
      }
      score.warn("an earlier run on this ledger found a mismatch and died; it is reported here");
    }
    ledger.verifiedWithin(range).forEach(score.audit::resume);
  }

  void record(Range verified) {
    ledger.record(verified);
  }

  void note(Mismatch mismatch) throws IOException {
    if (!drill) {
      ledger.note(Json.write(new Note(Json.SCHEMA, mismatch)));
    }
  }

  void saveIfDue(Clock clock) throws IOException {
    Timer saving = clock.start();
    if (saving.began() >= dueAt) {
      ledger.save();
      // A large ledger or a slow store gets at most a tenth of the driver's time.
      dueAt =
          clock.seconds()
              + Math.max(SHORTEST_INTERVAL, Math.min(LONGEST_INTERVAL, 10 * saving.seconds()));
    }
  }

  void save() throws IOException {
    ledger.save();
  }

  /** In a drill the noted mismatches pass for its own, so they stay. */
  void forgetNotes() {
    if (!drill) {
      ledger.tidyUp();
    }
  }
}

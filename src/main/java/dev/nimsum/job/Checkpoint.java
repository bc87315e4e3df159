package dev.nimsum.job;

import dev.nimsum.exact.ExactCount;
import dev.nimsum.ledger.Ledger;
import dev.nimsum.range.Range;
import dev.nimsum.storage.Json;
import dev.nimsum.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A job's ledger, and the mismatches noted in it. A driver that found one may have died before it
 * could say so; resuming must not turn that run into a pass.
 */
record Checkpoint(Ledger ledger, List<Mismatch> unreported, List<String> warnings) {
  record Note(int schema, Mismatch mismatch) {}

  static Checkpoint open(Location folder, Workload workload) throws IOException {
    ExactCount exact = ExactCount.of(workload.family());
    Ledger ledger = Ledger.open(folder, workload.ledgerJob(), exact::count);
    List<Mismatch> unreported = new ArrayList<>();
    List<String> warnings = new ArrayList<>(ledger.warnings());
    for (Location file : ledger.notes()) {
      try {
        unreported.add(Json.bind(Json.parse(file.read()), Note.class).mismatch());
      } catch (IOException e) {
        throw new IOException(
            file + " notes a wrong count, but " + e.getMessage() + "; delete it to go on", e);
      }
    }
    if (!unreported.isEmpty()) {
      warnings.add("an earlier run on this ledger found a mismatch and died; it is reported here");
    }
    return new Checkpoint(ledger, unreported, warnings);
  }

  List<Range> verifiedWithin(Range window) {
    return ledger.verifiedWithin(window);
  }

  void note(Mismatch mismatch) throws IOException {
    ledger.note(Json.write(new Note(Json.SCHEMA, mismatch)));
  }
}

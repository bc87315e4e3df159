package dev.nimsum.count;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.UsageException;
import dev.nimsum.store.Json;
import dev.nimsum.store.Location;
import dev.nimsum.store.MayBeAbsent;
import dev.nimsum.store.Saver;
import dev.nimsum.store.StoreFailure;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The mismatches in a ledger, each a file that is never changed. One stands for good for the run
 * that found it. That run's driver may have died before it could say so. Every other run therefore
 * reports it too, until one has put a receipt beside it.
 */
final class LedgerMismatches {
  private static final String FOUND = "mismatch-";
  private static final String RECEIPT = "reported-";
  private static final Duration LONGEST_FOR_RECEIPTS = Duration.ofSeconds(10);

  /** Release 1.2.0 stored no run, but named its receipt after one. */
  private record Note(int schema, @MayBeAbsent @Nullable String runId, Mismatch mismatch) {}

  private final Location folder;
  private final String runId;
  private final boolean isDrill;
  private final CountRecorder recorder;
  private final Saver alarm = new Saver();
  private final Map<String, Mismatch> receiptsDue = new ConcurrentHashMap<>();
  private boolean hasOneOfThisRun;

  LedgerMismatches(Location folder, CountRequest request, CountRecorder recorder)
      throws IOException {
    this.folder = folder;
    this.recorder = recorder;
    runId = request.runId();
    isDrill = request.fault() != null;
    Map<String, Note> notes = readAll();
    notes.forEach((name, note) -> receiptsDue.put(receiptFor(name), note.mismatch));
    receiptsDue.keySet().removeAll(notes.keySet());
    List<Mismatch> own = ofThisRun(notes);
    hasOneOfThisRun = !own.isEmpty();
    own.forEach(recorder::addMismatch);
    for (Mismatch undelivered : receiptsDue.values()) {
      if (!own.contains(undelivered)) {
        recorder.addMismatch(undelivered);
        recorder.warn(
            "an earlier run on this ledger found a mismatch and died; it is reported here");
      }
    }
  }

  private static String receiptFor(String name) {
    return name.replace(FOUND, RECEIPT);
  }

  private Map<String, Note> readAll() throws IOException {
    Map<String, Note> notes = new LinkedHashMap<>();
    for (Location file : folder.find("(" + FOUND + "|" + RECEIPT + ")[0-9a-f-]{36}\\.json")) {
      try {
        notes.put(file.name(), Json.bind(Json.parse(file.read().orElse("")), Note.class));
      } catch (StoreFailure outage) {
        throw outage;
      } catch (IOException | UsageException e) {
        throw new IOException(
            file + " notes a wrong count, but " + e.getMessage() + "; delete it to go on", e);
      }
    }
    return notes;
  }

  private List<Mismatch> ofThisRun(Map<String, Note> notes) {
    String namedAfterIt = RECEIPT + UUID.nameUUIDFromBytes(runId.getBytes(UTF_8)) + ".json";
    return notes.entrySet().stream()
        .filter(note -> runId.equals(note.getValue().runId) || note.getKey().equals(namedAfterIt))
        .map(note -> note.getValue().mismatch)
        .distinct()
        .toList();
  }

  boolean hasOneOfThisRun() {
    return hasOneOfThisRun;
  }

  /** Starts to write this run's first mismatch, ahead of any snapshot. A drill leaves none. */
  void keep(Mismatch mismatch) {
    if (!hasOneOfThisRun && !isDrill) {
      hasOneOfThisRun = true;
      String name = FOUND + UUID.randomUUID() + ".json";
      receiptsDue.put(receiptFor(name), mismatch);
      alarm.start(() -> write(name, mismatch));
    }
  }

  private void write(String name, Mismatch mismatch) throws IOException {
    folder.resolve(name).write(Json.write(new Note(Json.SCHEMA, runId, mismatch)));
  }

  void await() throws IOException {
    alarm.await();
  }

  /** An older driver of this run may have been at work beside this one. */
  void addThoseOfOtherDrivers() throws IOException {
    if (!recorder.hasMismatch()) {
      ofThisRun(readAll()).forEach(recorder::addMismatch);
    }
  }

  /** If this fails, the next run reports them again. In a drill they would pass for its own. */
  void writeReceipts() {
    if (!isDrill && !receiptsDue.isEmpty()) {
      Daemons.askWithin("receipts", LONGEST_FOR_RECEIPTS, this::writeEachReceipt);
    }
  }

  private boolean writeEachReceipt() throws IOException {
    for (Map.Entry<String, Mismatch> receipt : receiptsDue.entrySet()) {
      write(receipt.getKey(), receipt.getValue());
    }
    return true;
  }
}

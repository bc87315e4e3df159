package dev.nimsum.compare;

import dev.nimsum.count.CountHook;
import dev.nimsum.count.CountJob;
import dev.nimsum.count.CountRequest;
import dev.nimsum.count.CountResult;
import dev.nimsum.spark.Job;
import java.util.Optional;

/** Has a count take turns, when that count is a side of a comparison. */
public final class TurnHook implements CountHook {
  @Override
  public Optional<Job<CountResult>> takeOver(CountRequest request, CountJob job) {
    return Turns.ofThisProcess()
        .filter(Turns::areWanted)
        .map(turns -> new TurnTaker(turns, request, job));
  }

  @Override
  public void counted(CountRequest request, CountResult result) {
    Turns.Offer offer =
        new Turns.Offer(result.timing().computeSeconds(), request.partitions() == null);
    Turns.ofThisProcess().ifPresent(turns -> turns.offer(offer));
  }
}

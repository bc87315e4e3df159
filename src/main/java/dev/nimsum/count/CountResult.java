package dev.nimsum.count;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.nimsum.exact.ExactCount;
import dev.nimsum.kernel.Strategy;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import dev.nimsum.spark.Environment;
import dev.nimsum.store.Header;
import dev.nimsum.store.Json;
import dev.nimsum.store.MayBeAbsent;
import dev.nimsum.store.Result;
import dev.nimsum.store.Verdict;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a count, printed and stored as one flat object. docs/json.md explains it.
 *
 * <p>{@code CountRecorder.result} fills it in, and {@code CountText} shows it. A new field needs
 * {@link MayBeAbsent}, so that older files still open.
 */
public record CountResult(
    @JsonUnwrapped Header header,
    @JsonUnwrapped Status status,
    @JsonUnwrapped Question question,
    @JsonUnwrapped Totals totals,
    @JsonUnwrapped Timing timing,
    @JsonUnwrapped History history,
    @JsonUnwrapped Details details)
    implements Result {
  public static final String KIND = "count";

  /** How it ended. {@code error} is why it did not finish, if it did not. */
  public record Status(
      Verdict verdict, @MayBeAbsent @Nullable String error, List<String> warnings) {}

  /** What was asked for. */
  public record Question(
      List<Integer> heaps,
      BigInteger from,
      BigInteger to,
      Strategy strategy,
      @MayBeAbsent @Nullable String drill,
      @MayBeAbsent @Nullable String ledger) {
    public Range range() {
      return new Range(from, to);
    }

    Family family() {
      return new Family(heaps);
    }
  }

  /** What was counted. */
  public record Totals(
      BigInteger count,
      BigInteger expected,
      long partitions,
      BigInteger tested,
      BigInteger resumed) {}

  /** The runs that the count took, this one last. Only a ledger makes them more than one. */
  public record History(
      @MayBeAbsent double totalComputeSeconds, @MayBeAbsent @Nullable List<RunShare> runs) {}

  /** Who did what. */
  public record Details(
      List<ExecutorReport> executors,
      long mismatchCount,
      List<Mismatch> mismatches,
      @MayBeAbsent @Nullable Environment environment) {}

  @Override
  public int exitCode() {
    return verdict().exitCode();
  }

  @Override
  public @Nullable String error() {
    return status.error;
  }

  @Override
  public Verdict verdict() {
    return status.verdict;
  }

  @Override
  public String headline() {
    return CountText.headline(this) + (status.error == null ? "" : "; " + status.error);
  }

  CountResult stoppedBy(String error) {
    Status stopped = new Status(status.verdict, error, status.warnings);
    return new CountResult(header, stopped, question, totals, timing, history, details);
  }

  /** Reads a stored result, and refuses one that does not bear out its own verdict. */
  public static CountResult read(JsonNode stored) throws IOException {
    CountResult result = Json.bind(Header.requireKind(stored, KIND), CountResult.class);
    BigInteger exact = ExactCount.of(result.question.family()).count(result.question.range());
    if (result.verdict() == Verdict.VERIFIED && !result.isCleanCountOf(exact)) {
      throw new IOException("it says 'verified', but its own figures disagree");
    }
    return result;
  }

  private boolean isCleanCountOf(BigInteger exact) {
    boolean clean =
        details.mismatchCount == 0 && details.mismatches.isEmpty() && status.error == null;
    return clean && totals.count.equals(exact) && totals.expected.equals(exact);
  }
}

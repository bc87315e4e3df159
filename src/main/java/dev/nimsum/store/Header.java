package dev.nimsum.store;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** What every stored result starts with. */
public record Header(
    int schema, Kind kind, @MayBeAbsent @Nullable String version, String runId, String startedAt) {
  public static final String VERSION =
      requireNonNullElse(Header.class.getPackage().getImplementationVersion(), "(not packaged)");

  public static Header now(Kind kind, String runId) {
    return new Header(
        Json.SCHEMA,
        kind,
        VERSION,
        runId,
        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
  }

  /** Returns the header of a later run that continues this one. */
  public Header continuedBy(Header later) {
    return new Header(schema, later.kind, later.version, later.runId, startedAt);
  }
}

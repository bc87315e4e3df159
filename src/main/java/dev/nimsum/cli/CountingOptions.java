package dev.nimsum.cli;

import dev.nimsum.kernel.Strategy;
import dev.nimsum.result.Fault;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a count and a sweep share. */
final class CountingOptions {
  @Option(
      names = "--strategy",
      paramLabel = "scan|prune",
      order = 10,
      description = "Test every n (the default), or skip those that cannot match.")
  Strategy strategy = Strategy.SCAN;

  @Option(
      names = "--inject-fault",
      paramLabel = "off-by-one|zero",
      order = 40,
      description = "A drill: make one partition, or one executor, answer wrongly.")
  @Nullable Fault fault;
}

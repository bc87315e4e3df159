package dev.nimsum.cli;

import dev.nimsum.count.Fault;
import dev.nimsum.kernel.Strategy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a count and a sweep share. */
final class CountingOptions {
  @Option(names = "--strategy", paramLabel = "scan|prune", order = 10)
  Strategy strategy = Strategy.SCAN;

  @Option(names = "--inject-fault", paramLabel = "off-by-one|zero", order = 40)
  @Nullable Fault fault;
}

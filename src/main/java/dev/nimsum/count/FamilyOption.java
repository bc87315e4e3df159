package dev.nimsum.count;

import dev.nimsum.range.Family;
import picocli.CommandLine.Option;

/** The family of positions. */
final class FamilyOption {
  @Option(names = "--heaps", paramLabel = "A,B,C")
  Family family = Family.CLASSIC;
}

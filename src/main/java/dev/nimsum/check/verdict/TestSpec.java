package dev.nimsum.check.verdict;

import java.util.List;

/**
 * What the rules need to know of a test.
 *
 * @param unit what its rate counts, in the plural
 * @param noise the least tolerance that healthy hosts need
 * @param fewestAlike how many like parts it takes to tell which one is slow
 * @param counters those that may explain a low rate
 */
public record TestSpec(
    String test, String unit, double noise, int fewestAlike, List<Counter> counters) {}

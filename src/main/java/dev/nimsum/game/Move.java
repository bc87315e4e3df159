package dev.nimsum.game;

import java.math.BigInteger;
import java.util.List;

/**
 * A move.
 *
 * @param heap which heap it changes, numbered from 1
 * @param to the heaps that replace it: two after a split, and a single 0 if it is emptied
 */
public record Move(int heap, List<BigInteger> to) {}

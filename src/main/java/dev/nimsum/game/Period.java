package dev.nimsum.game;

/**
 * How a game's Grundy values repeat. Both numbers are the least possible, and proved.
 *
 * @param length the value of heap n + length is that of heap n
 * @param preperiod the first n for which that holds from then on
 */
public record Period(int length, int preperiod) {}

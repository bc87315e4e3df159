package dev.nimsum.kernel;

/** Which numbers are put through the filter. */
public enum Strategy {
  /** All of them, so a range without matches costs what a dense one does. */
  SCAN,
  /** Only those whose high bits and low bits could each be part of a match. */
  PRUNE
}

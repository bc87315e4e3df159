// What the yardsticks share.
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
  struct timespec moment;
  clock_gettime(CLOCK_MONOTONIC, &moment);
  return moment.tv_sec + 1e-9 * moment.tv_nsec;
}

// Prints a rate only if the answer behind it was right, and returns the exit code.
static int report(int right, double rate) {
  if (right) printf("%.0f\n", rate);
  else fputs("the answer was wrong\n", stderr);
  return !right;
}

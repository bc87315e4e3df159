// The yardstick for the memory test: one core writes a pattern over 256 MB and then compares it, again
// and again. Prints the bytes written and read in a second.
#include "yardstick.h"

enum { BYTES = 256 << 20, COUNT = BYTES / 8, ROUNDS = 48 };

__attribute__((noipa)) static void write_pattern(uint64_t *memory, uint64_t stride) {
  for (size_t at = 0; at < COUNT; at++) memory[at] = at * stride;
}

__attribute__((noipa)) static int holds_pattern(const uint64_t *memory, uint64_t stride) {
  uint64_t differences = 0;
  for (size_t at = 0; at < COUNT; at++) differences |= memory[at] ^ at * stride;
  return differences == 0;
}

int main(void) {
  uint64_t *memory = malloc(BYTES), stride = 1;
  // Page faults are no part of the rate.
  write_pattern(memory, stride);
  int right = 1;
  const double began = now();
  for (int round = 0; round < ROUNDS; round++) {
    stride *= UINT64_C(6364136223846793005);
    write_pattern(memory, stride);
    right &= holds_pattern(memory, stride);
  }
  return report(right, 2.0 * BYTES * ROUNDS / (now() - began));
}

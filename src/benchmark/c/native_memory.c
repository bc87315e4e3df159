// The yardstick for the memory test: one core goes over 256 MB again and again. In a single pass it
// checks each word's pattern and writes the next. Prints the bytes read and written in a second.
#include "yardstick.h"

enum { BYTES = 256 << 20, COUNT = BYTES / 8, ROUNDS = 96 };

__attribute__((noipa)) static int replace_pattern(uint64_t *memory, uint64_t old_stride, uint64_t new_stride) {
  // The words step as in the test. Given a product, gcc would multiply in every lane.
  uint64_t differences = 0, old_word = 0, new_word = 0;
  for (size_t at = 0; at < COUNT; at++) {
    differences |= memory[at] ^ old_word;
    memory[at] = new_word;
    old_word += old_stride;
    new_word += new_stride;
  }
  return differences == 0;
}

int main(void) {
  const uint64_t factor = UINT64_C(6364136223846793005);
  uint64_t *memory = calloc(BYTES, 1), stride = 1;
  // Page faults are no part of the rate.
  int right = replace_pattern(memory, 0, stride);
  const double began = now();
  for (int round = 0; round < ROUNDS; round++, stride *= factor) right &= replace_pattern(memory, stride, stride * factor);
  return report(right, 2.0 * BYTES * ROUNDS / (now() - began));
}

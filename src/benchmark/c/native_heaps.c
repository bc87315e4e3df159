// The yardstick for --heaps 3,100,999,1000,2000: one core, one 32-bit lane for each candidate, and the
// five products in registers. Scans 2^35 candidates, checks the count, and prints candidates a second.
#include "yardstick.h"

#if defined(__AVX512F__)
typedef uint32_t ints __attribute__((vector_size(64)));
#define AT_MOST(a, b) ((ints)_mm512_min_epu32((__m512i)(a), (__m512i)(b)))
#else
typedef uint32_t ints __attribute__((vector_size(32)));
#define AT_MOST(a, b) ((ints)_mm256_min_epu32((__m256i)(a), (__m256i)(b)))
#endif

enum { LANES = sizeof(ints) / 4, HEAPS = 5 };
static const uint64_t MULTIPLIERS[HEAPS] = {3, 100, 999, 1000, 2000};

// Over this run no product changes above its low 32 bits. Each lane is tested, whatever those above say.
__attribute__((noipa)) static uint64_t matches_in(uint64_t first, uint64_t length, int highs_cancel) {
  const ints zero = {0}, cap = zero + (uint32_t)highs_cancel;
  ints products[HEAPS], misses = zero;
  for (int h = 0; h < HEAPS; h++) {
    for (int lane = 0; lane < LANES; lane++) products[h][lane] = (first + lane) * MULTIPLIERS[h];
  }
  for (uint64_t step = 0; step < length / LANES; step++) {
    misses += AT_MOST(products[0] ^ products[1] ^ products[2] ^ products[3] ^ products[4], cap);
    for (int h = 0; h < HEAPS; h++) products[h] += (uint32_t)(LANES * MULTIPLIERS[h]);
  }
  const ints last = products[0] ^ products[1] ^ products[2] ^ products[3] ^ products[4];
  uint64_t missed = 0;
  for (uint64_t lane = 0; lane < LANES; lane++) missed += misses[lane] + (lane < length % LANES && last[lane]);
  return highs_cancel * (length - missed);
}

int main(void) {
  const uint64_t end = UINT64_C(1) << 35;
  const double began = now();
  uint64_t count = 0;
  for (uint64_t n = 0; n < end;) {
    uint64_t length = end - n, highs = 0;
    for (int h = 0; h < HEAPS; h++) {
      const uint64_t product = n * MULTIPLIERS[h], room = (uint32_t)~product / MULTIPLIERS[h] + 1;
      highs ^= product >> 32;
      if (room < length) length = room;
    }
    count += matches_in(n, length, highs == 0);
    n += length;
  }
  // In this range only n = 0 is a match.
  return report(count == 1, end / (now() - began));
}

// The yardstick for the float test: one core multiplies modulo a 49-bit prime in six operations, with
// enough vectors that none waits for its own result. Prints multiplications a second. Build it with -ffp-contract=off.
#include "yardstick.h"

#if defined(__AVX512F__)
typedef __m512d doubles;
#define FUSED(op) _mm512_##op##_pd
#else
typedef __m256d doubles;
#define FUSED(op) _mm256_##op##_pd
#endif

enum { LANES = sizeof(doubles) / 8, VECTORS = 16, DOUBLINGS = 27 };
static const int64_t P = 562949953421231, MULTIPLIER = 314159265358979;

int main(void) {
  const doubles zero = {0}, p = zero + (double)P, multiplier = zero + (double)MULTIPLIER, whole = zero + 0x1.8p52;
  doubles values[VECTORS];
  for (int v = 0; v < VECTORS; v++) {
    for (int lane = 0; lane < LANES; lane++) values[v][lane] = 1 + v * LANES + lane;
  }
  const double began = now();
  for (int round = 0; round < 1 << DOUBLINGS; round++) {
#pragma GCC unroll 16
    for (int v = 0; v < VECTORS; v++) {
      const doubles product = values[v] * multiplier;
      const doubles times = FUSED(fmadd)(product, 1 / p, whole) - whole;
      values[v] = FUSED(fnmadd)(times, p, product) + FUSED(fmsub)(values[v], multiplier, product);
    }
  }
  const double rate = (double)VECTORS * LANES * (1 << DOUBLINGS) / (now() - began);

  __int128 power = MULTIPLIER;
  for (int i = 0; i < DOUBLINGS; i++) power = power * power % P;
  int right = 1;
  for (int i = 0; i < VECTORS * LANES; i++) right &= (power * (1 + i) - (int64_t)values[i / LANES][i % LANES]) % P == 0;
  return report(right, rate);
}

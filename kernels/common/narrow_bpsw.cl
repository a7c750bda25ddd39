// The Baillie-PSW test in one word: base 2, and then the strong Lucas test with Selfridge's parameters. No
// composite below 2^64 passes both, as Feitsma's and Gilchrist's searches showed. The second costs a fraction
// of six more bases.
#pragma once
#include "common/primality.cl"

// For an n below FIRST_CRAMPED, a product of factors below 3 n is below n * 2^64. The result is then below 2
// n, and nothing is compared.
static inline ulong loose_product(Ring ring, ulong a, ulong b) {
  return mul_hi(a, b) - mul_hi(a * b * ring.inverse, ring.modulus) + ring.modulus;
}

static inline ulong tighten(Ring ring, ulong loose) { return min(loose, loose - ring.modulus); }

// Bit r is set if r is a square modulo the prime, and not 0.
static inline ulong squares_modulo(uint prime) {
  ulong squares = 0;
#pragma unroll
  for (uint root = 1; root < 22; ++root) squares |= 1UL << root * root % prime;
  return squares & ~1UL;
}

// The size of the first D among 5, -7, 9, -11 and so on whose Jacobi symbol for n is not 1, or 0 if that is
// above 43. Of the composite ones only 15 can be the first, and there the symbol of 3 decides.
static inline uint size_of_discriminant(ulong n) {
  const uint primes[13] = {5, 7, 11, 13, 3, 17, 19, 23, 29, 31, 37, 41, 43};
  const uint low_rest = (uint)(n % (3 * 5 * 7 * 11 * 13 * 17 * 19 * 23));
  const uint high_rest = (uint)(n % (29 * 31 * 37 * 41 * 43));
  uint size = 0;
#pragma unroll
  for (uint i = 0; i < 13; ++i) {
    const uint prime = primes[12 - i];
    const uint rest = (prime <= 23 ? low_rest : high_rest) % prime;
    if (rest == 0) return 0;
    if ((squares_modulo(prime) >> rest & 1) == 0) size = prime == 3 ? 15 : prime;
  }
  return size;
}

// a / small, for a small number up to 11 that is coprime to the modulus.
static inline ulong ring_over_small(Ring ring, ulong a, uint small) {
  const ulong whole = a / small;
  const ulong whole_of_modulus = ring.modulus / small;
  const uint step = (uint)(ring.modulus - whole_of_modulus * small);
  ulong quotient = whole;
  for (uint rest = (uint)(a - whole * small); rest != 0;) {
    const bool carries = rest + step >= small;
    quotient += whole_of_modulus + (carries ? 1 : 0);
    rest += step - (carries ? small : 0);
  }
  return quotient;
}

// For an n above 43 that has passed base 2. src/math/primality/wide_primality.cpp explains the sequence.
static inline bool is_prime_after_base_two(ulong n) {
  const uint size = size_of_discriminant(n);
  if (size == 0) return passes_further_bases(n);
  const Ring ring = make_ring(n);
  const ulong one = ring_one(ring);
  const ulong two = ring_add(ring, one, one);
  const ulong inverse = ring_over_small(ring, one, (size + 1) / 4);
  const ulong first = ring_subtract(ring, size % 4 == 3 ? inverse : n - inverse, two);

  const uint twos = trailing_zeros(n + 1);
  // Which of the two is W(k) and which W(k + 1) follows the latest bit. In the end that does not matter.
  ulong doubled = two;
  ulong between = first;
  const ulong exponent = (n + 1) >> twos >> 1;
  const uint length = 64 - (uint)clz(exponent);
  ulong changes = (exponent ^ exponent >> 1) << 1 << (63 - length);
  if (n < FIRST_CRAMPED) {
    for (uint left = length; left != 0; --left, changes *= 2) {
      const ulong chosen = changes >> 63 != 0 ? between : doubled;
      between = loose_product(ring, doubled, between) + (n - first);
      doubled = loose_product(ring, chosen, chosen) + (n - two);
    }
    between = tighten(ring, tighten(ring, between));
    doubled = tighten(ring, tighten(ring, doubled));
  } else {
    for (uint left = length; left != 0; --left, changes *= 2) {
      const ulong chosen = changes >> 63 != 0 ? between : doubled;
      between = ring_subtract(ring, ring_multiply(ring, doubled, between), first);
      doubled = ring_subtract(ring, ring_multiply(ring, chosen, chosen), two);
    }
  }
  if (doubled == between || doubled == n - between) return true;
  ulong term = ring_subtract(ring, ring_multiply(ring, doubled, between), first);
  for (uint left = twos - 1; left != 0; --left) {
    if (term == 0) return true;
    term = ring_subtract(ring, ring_multiply(ring, term, term), two);
  }
  return false;
}

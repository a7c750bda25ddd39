// Counting primes in a table of PiWords.
#pragma once
#include "summatory/leaves.h"

// How many candidates are at most n. The constant has a bit for each residue on the wheel.
static inline uint candidates_through(uint n) { return n / 30 * 8 + popcount(0x208a2882u << (31 - n % 30)); }

// The bits of its word that come before the candidate with this index.
static inline uint bits_before(uint index) { return (1u << index % 32) - 1; }

// The primes of the table up to this distance from its base.
static inline uint primes_through(__global const PiWord* table, uint offset) {
  const uint index = candidates_through(offset);
  const PiWord word = table[index / 32];
  return word.earlier_primes + popcount(word.bits & bits_before(index));
}

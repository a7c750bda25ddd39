// How many primes, and which is the nth.
#pragma once

#include "runtime/run.hpp"

namespace gpuprimes {

/// By the sieve or by Gourdon's algorithm, as the options or the estimated cost say.
uint64_t count_primes(Run& run, Range range);

/// Throws otherwise, since a device has then failed.
void require_counts_agree(bool agree);

/// For n from 1. Empty if there is no such prime below 2^64.
std::optional<uint64_t> find_nth_prime(Run& run, uint64_t n, uint64_t after);

}  // namespace gpuprimes

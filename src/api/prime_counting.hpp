// How many primes, and which is the nth.
#pragma once

#include "runtime/run.hpp"
#include "summatory/parameters.hpp"

namespace gpuprimes {

/// By the sieve or by Gourdon's algorithm, as the options or the estimated cost say.
uint64_t count_primes(Run& run, Range range);

/// The primes up to x, for x from gourdon::kSmallestX, and twice if the options ask for verification.
uint64_t count_by_gourdon(Run& run, uint64_t x);

/// One count by Gourdon's algorithm, held against the bound around li(x).
/// Progress names each stage by its term and the suffix.
uint64_t count_with_parameters(Run& run, const gourdon::Parameters& parameters, Placement placement,
                               const std::string& suffix = "");

/// For n from 1. Empty if there is no such prime below 2^64.
std::optional<uint64_t> find_nth_prime(Run& run, uint64_t n, uint64_t after);

}  // namespace gpuprimes

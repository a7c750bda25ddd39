// How many primes, and which is the nth.
#pragma once

#include "api/run.hpp"

namespace gpuprimes {

uint64_t count_primes(Run& run, Range range);

/// For n from 1. Empty if there is no such prime below 2^64.
std::optional<uint64_t> find_nth_prime(Run& run, uint64_t n, uint64_t after);

}  // namespace gpuprimes

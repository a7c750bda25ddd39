#pragma once

#include <vector>

#include "core/integers.hpp"

namespace gpuprimes {

/// Exact for every 64-bit number.
bool is_prime(uint64_t n);

/// Appends the prime factors of n in ascending order, with repeats.
void append_factors(uint64_t n, std::vector<uint64_t>& factors);

}  // namespace gpuprimes

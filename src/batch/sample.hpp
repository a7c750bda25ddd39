// Numbers for holding a device against the host. They are the same in every run.
#pragma once

#include <vector>

#include "core/integers.hpp"

namespace gpuprimes {

std::vector<uint64_t> odd_numbers_of_every_length(size_t count);

/// A few that take each branch of the wide primality test.
std::vector<Uint128> wide_numbers_to_test();

/// A few between 2^64 and `largest` that need curves, but only the first ones.
std::vector<Uint128> wide_numbers_to_factor(u128 largest);

}  // namespace gpuprimes

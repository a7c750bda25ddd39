// Primes as lines of text.
#pragma once

#include <span>

#include "core/payload.hpp"
#include "math/selection.hpp"

namespace gpuprimes {

unsigned decimal_digits(uint64_t n);

/// The largest number with as many digits as n, or 2^64 - 1.
uint64_t last_with_same_digits(uint64_t n);

/// A line for each match, its members separated by spaces. The starts ascend.
PayloadOf<char> format_lines(std::span<const uint64_t> starts, const Selection& selection);

}  // namespace gpuprimes

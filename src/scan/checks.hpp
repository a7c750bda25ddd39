// Checks that every run can afford. They catch gross faults; --verify is for the subtle ones.
#pragma once

#include <fmt/core.h>

#include "math/estimates.hpp"
#include "runtime/worker.hpp"

namespace gpuprimes {

inline void require(bool holds, Range range, std::string_view fault) {
  if (!holds) throw WrongResult(fmt::format("the result for {}..{} {}", range.first, range.last, fault));
}

inline void require_possible_count(Range range, uint64_t primes) {
  require(is_possible_prime_count(range, primes), range, "has a number of primes outside the proven bounds");
}

}  // namespace gpuprimes

#pragma once

#include <span>

namespace gpuprimes {

/// Only the host has the quadratic sieve, so wide numbers weigh less there.
enum class Factorer { host, device };

/// How many random numbers of 64 bits take as long to factor as these, which are uint64_t or Uint128.
template <typename Number>
double factoring_weight(std::span<const Number> numbers, Factorer factorer);

}  // namespace gpuprimes

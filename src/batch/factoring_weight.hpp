#pragma once

#include <span>

namespace gpuprimes {

/// How many random numbers of 64 bits take as long to factor as these, which are uint64_t or Uint128.
template <typename Number>
double factoring_weight(std::span<const Number> numbers);

}  // namespace gpuprimes

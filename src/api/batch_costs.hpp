// How long given numbers take, as api/costs.hpp says it for ranges. They are uint64_t or Uint128.
#pragma once

#include <span>

#include "api/costs.hpp"
#include "batch/number_source.hpp"

namespace gpuprimes {

template <typename Number>
double testing_seconds(Machine machine, const NumberSource<Number>& numbers, uint64_t threads);
template <typename Number>
double factoring_seconds(Machine machine, std::span<const Number> numbers, uint64_t threads);

}  // namespace gpuprimes

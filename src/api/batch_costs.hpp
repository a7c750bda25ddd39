// How long given numbers take, as api/costs.hpp says it for ranges.
#pragma once

#include <span>

#include "api/costs.hpp"

namespace gpuprimes {

double testing_seconds(Machine machine, std::span<const uint64_t> numbers, uint64_t threads);
double factoring_seconds(Machine machine, std::span<const uint64_t> numbers, uint64_t threads);

}  // namespace gpuprimes

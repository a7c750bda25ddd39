// All the gaps of a stretch that reaches 2^128, from the primes that the wheel search lists.
#pragma once

#include "plan/costs.hpp"
#include "questions/scans.hpp"

namespace gpuprimes {

Cost cost_of_all_gaps(const Scan& stretch);

/// `consumer` takes those of at least `smallest`, as it would from a GapList.
void find_gaps_by_wheel(Run& run, const Scan& stretch, uint64_t smallest, Consumer& consumer);

/// By size.
std::vector<GapCount> count_gaps_by_wheel(Run& run, const Scan& stretch);

}  // namespace gpuprimes

// One match of a range, by its place. Both give its members, or nothing if there is none.
#pragma once

#include "api/wide_scans.hpp"

namespace gpuprimes {

std::vector<Uint128> find_nth_match(Run& run, const WideMatches& matches, u128 n);
std::vector<Uint128> find_last_match(Run& run, const WideMatches& matches);

}  // namespace gpuprimes

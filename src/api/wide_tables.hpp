#pragma once

#include "api/wide_scans.hpp"

namespace gpuprimes {

/// Delivers the rows of a checked table, and returns the number of matches.
u128 tabulate_wide(Run& run, const WideMatches& matches, const WideTable& table,
                   const std::function<void(std::span<const WideTableRow>)>& receive);

}  // namespace gpuprimes

#pragma once

#include "math/selection.hpp"

namespace gpuprimes {

/// About how many matches start in first..last and leave `residue` when divided by `modulus`, by the
/// conjecture of Hardy and Littlewood. For a range from 0 it is short by a few percent for each member.
double estimate_matches(u128 first, u128 last, const std::vector<Pattern>& patterns, u128 modulus,
                        u128 residue);

}  // namespace gpuprimes

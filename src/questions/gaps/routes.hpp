// A stretch is scanned or jumped over, whichever is cheaper.
#pragma once

#include "plan/planner.hpp"
#include "questions/gaps/stretches.hpp"

namespace gpuprimes {

enum class GapRoute { scan, jumps, jumps_after_pseudoprimes };
constexpr bool is_known(GapRoute route) {
  return route >= GapRoute::scan && route <= GapRoute::jumps_after_pseudoprimes;
}

/// Whether such a stretch reaches so high that it can hold a pseudoprime which the sieve leaves.
bool has_pseudoprime_search(const Matches& primes, u128 first, uint64_t width);

/// One for each GapRoute that is open, in their order.
std::vector<Way> ways_to_find_gaps(const Session& session, const Scan& scan, uint64_t smallest);
Cost cost_of_gaps(const Session& session, const Scan& scan, uint64_t smallest);

/// Gives each stretch its smallest gap, in order.
using SmallestIn = std::function<uint64_t(const Scan& stretch)>;
Cost cost_of_growing_stretches(const Session& session, const IntegerRange& range,
                               const SmallestIn& smallest_in);

/// One scan is then better than many stretches. Above 2^64 they are always taken.
bool is_best_scanned(Session& session, const IntegerRange& range, uint64_t smallest);

void ask_stretch(Run& run, const Scan& scan, uint64_t smallest, Consumer& consumer);

}  // namespace gpuprimes

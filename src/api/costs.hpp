// How long each algorithm takes for a question, on each kind of machine. The figures were measured on an
// H100 and on the cores of two servers; `scripts/cliffs` shows where they mislead.
#pragma once

#include <cmath>

#include "gpuprimes/options.hpp"

#include "scan/scan.hpp"
#include "search/gap_jumps.hpp"
#include "search/pseudoprimes.hpp"
#include "search/wheel/search.hpp"
#include "summatory/weights/weight.hpp"

namespace gpuprimes {

enum class Machine { host, cpu_device, gpu };

inline constexpr double kNano = 1e-9;

// Threads that only compute gain little from sharing a core, while those that wait for memory gain nearly
// all.
inline constexpr double kComputing = 0.75;
inline constexpr double kSieving = 0.95;
inline double speed_of(double threads, double scaling = kComputing) { return std::pow(threads, scaling); }

struct Seconds {
  double total = 0;
  double until_first_result = 0;  ///< If results are dense.
};

/// For the matches that start in `starts`, by an algorithm that scans, with `threads` on the host.
Seconds scan_seconds(Algorithm algorithm, Machine machine, const Selection& selection, const Demands& demands,
                     Range starts, uint64_t threads);

/// What checks the host's sieve in a verified run.
double plain_sieve_seconds(const Frame& frame, Range starts, uint64_t threads);

/// Without the search for the pseudoprimes, which is the second.
double jumping_seconds(Machine machine, const GapJumps& jumps, uint64_t threads);
double pseudoprime_seconds(Machine machine, const PseudoprimeSearch& search, uint64_t threads);

/// For some of the search's starts.
double wheel_seconds(Machine machine, const wheel::Search& search, const MatchOdds& odds, Starts starts,
                     uint64_t threads);

/// For one pass over the terms for x.
double gourdon_seconds(Machine machine, u128 x, const gourdon::Weight& weight, uint64_t threads);

}  // namespace gpuprimes

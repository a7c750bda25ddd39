// How long each algorithm takes for a question, from the table in rates/rates.hpp.
#pragma once

#include "gpuprimes/options.hpp"

#include "gap_jumps/gap_jumps.hpp"
#include "gap_jumps/pseudoprimes.hpp"
#include "gourdon/weights/weight.hpp"
#include "rates/machine.hpp"
#include "scan/scan.hpp"
#include "wheel/search.hpp"

namespace gpuprimes {

struct Seconds {
  double total = 0;
  double until_first_result = 0;  ///< If results are dense.
};

/// For the matches that start in `starts`, by an algorithm that scans.
Seconds scan_seconds(Algorithm algorithm, const Machine& machine, const Selection& selection,
                     const Demands& demands, Range starts);

/// What checks the host's sieve in a verified run.
double plain_sieve_seconds(const Machine& host, const Frame& frame, Range starts);

/// Without the search for the pseudoprimes, which is the second.
double jumping_seconds(const Machine& machine, const GapJumps& jumps);
double pseudoprime_seconds(const Machine& machine, const PseudoprimeSearch& search);

/// For some of the search's starts.
double wheel_seconds(const Machine& machine, const wheel::Search& search, const MatchOdds& odds,
                     const Starts& starts);

/// For so many short searches like this one, which the machine's lanes take side by side.
double attempts_seconds(const Machine& machine, const wheel::Search& each, const MatchOdds& odds,
                        double attempts);
/// The same, where each is one start.
double single_starts_seconds(const Machine& machine, const wheel::Search& each, const MatchOdds& odds,
                             double attempts);

/// For one pass over the terms for x.
double gourdon_seconds(const Machine& machine, u128 x, const gourdon::Weight& weight);

}  // namespace gpuprimes

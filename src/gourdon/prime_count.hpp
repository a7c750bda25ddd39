// Adds up Gourdon's terms, plain or with a weight. prime_count.cpp explains the formula.
#pragma once

#include <string_view>

#include "core/sum192.hpp"
#include "gourdon/terms/term.hpp"

namespace gpuprimes::gourdon {

/// How the stages are run. Their names and portions are for progress.
struct StageRunner {
  /// Passes all of a term's parts to the consumer.
  std::function<void(std::string_view name, Portion, const Term&, Consumer&)> run_term;
  /// Called often while the host's own work is awaited. It throws to stop.
  std::function<void(std::string_view name, Portion, double share_done)> wait;
};

/// Runs B, A + C and D as three stages, and the rest on `threads` host threads: beside the stages if
/// `overlap`, and else between them. Returns each result modulo 2^128, or a plain count modulo 2^64.
Values add_up_terms(const std::shared_ptr<SharedTables>& shared, uint64_t threads, bool overlap,
                    const StageRunner& runner);

/// The same with each result whole.
std::vector<Sum192> total_with(const std::shared_ptr<SharedTables>& shared, uint64_t threads, bool overlap,
                               const StageRunner& runner);

std::unique_ptr<Term> make_term(TermKind kind, std::shared_ptr<SharedTables> tables);

struct TermTotal {
  Values sums;
  uint64_t leaves = 0;  ///< The weight of the first sieve, in a plain count.
};

/// `run` passes all of the term's parts to the consumer that suits it.
TermTotal total_of(const Term& term, const std::function<void(Consumer&)>& run);

}  // namespace gpuprimes::gourdon

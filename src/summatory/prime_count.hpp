// pi(x) = A - B + C + D + Phi0 + Sigma, after Xavier Gourdon. docs/gourdon.md explains the terms.
#pragma once

#include <string_view>

#include "summatory/term.hpp"

namespace gpuprimes::gourdon {

/// Passes all of a term's parts to the consumer. The first argument is for progress.
using RunStage = std::function<void(std::string_view, const Term&, LeafSum&)>;

/// Runs B, A + C and D as three stages, and the rest on `threads` host threads: beside the stages if
/// `overlap`, and else between them.
uint64_t count_primes(const Parameters& parameters, uint64_t threads, bool overlap,
                      const RunStage& run_stage);

std::unique_ptr<Term> make_term(const TermName& name, uint64_t threads);

}  // namespace gpuprimes::gourdon

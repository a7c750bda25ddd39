// Which algorithm and which device, by estimated cost. docs/algorithms.md gives the crossovers.
#pragma once

#include "api/run.hpp"
#include "scan/question.hpp"

namespace gpuprimes {

/// What one host thread needs for a question, by the algorithm that suits it best.
double host_core_seconds(const Question& question);

/// Options::algorithm is followed, except that Gourdon's, which finds no primes, counts as automatic.
Stage plan_question(Session& session, const Question& question);

}  // namespace gpuprimes

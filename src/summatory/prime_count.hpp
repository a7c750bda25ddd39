// pi(x) = A - B + C + D + Phi0 + Sigma, after Xavier Gourdon. docs/gourdon.md explains the terms.
#pragma once

#include <string_view>

#include "runtime/task.hpp"
#include "summatory/parameters.hpp"

namespace gpuprimes::gourdon {

/// Passes all of a task's parts to the consumer. The first argument names the term.
using RunStage = std::function<void(std::string_view, const Task&, Consumer&)>;

/// Runs B, A + C and D as three stages, and the rest on `threads` host threads.
uint64_t count_primes(const Parameters& parameters, uint64_t threads, const RunStage& run_stage);

/// A term from Task::encode's words, its kind included.
std::unique_ptr<Task> decode_task(std::span<const uint64_t> words, uint64_t threads);

}  // namespace gpuprimes::gourdon

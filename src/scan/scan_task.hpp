// Joins a way of finding matches to a question's way of reducing them.
#pragma once

#include "scan/question.hpp"

namespace gpuprimes {

/// Null if no match can start in the question's range. The tuner gives a shape, which alone is then tried.
std::unique_ptr<Task> make_scan_task(const Question& question,
                                     const std::optional<SieveShape>& only_shape = std::nullopt);

}  // namespace gpuprimes

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gpuprimes/engine.hpp"

namespace gpuprimes::cli {

struct Workload {
  std::string name;
  std::string purpose;
  bool is_default = false;
  /// Those that can answer it, with the usual one first.
  std::vector<Algorithm> algorithms;
  /// Asks the question, and returns the answer, or a digest of it if it is long.
  std::function<std::string(Engine&)> ask;
  /// What to check the answer against. If it is empty, the host engine is asked.
  std::string known_answer{};
  uint64_t local_memory = 0;
};

[[nodiscard]] std::vector<Workload> named_workloads();
/// Counting a range that the user chose.
[[nodiscard]] Workload range_workload(Range range);

}  // namespace gpuprimes::cli

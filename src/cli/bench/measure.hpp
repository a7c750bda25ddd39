#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/bench/workloads.hpp"

namespace gpuprimes::cli {

struct Measurement {
  RunInfo median;  ///< The timed run in the middle, with the start-up of all runs together.
  double fastest = 0;
  double slowest = 0;
};

/// Times a workload on a fresh engine. A wrong answer in any run throws ErrorKind::device_failed.
[[nodiscard]] Measurement measure(const Workload& workload, const Options& options,
                                  const std::string& expected, uint64_t warmups, uint64_t repeats);

struct Baseline {
  std::optional<double> seconds;
  bool estimated = false;  ///< Scaled up from the part that was done in a few seconds.
  std::string answer{};    ///< Empty unless it finished.
};

/// Times the workload on one host thread, but for no more than a few seconds.
[[nodiscard]] Baseline serial_baseline(const Workload& workload, Algorithm algorithm);

}  // namespace gpuprimes::cli

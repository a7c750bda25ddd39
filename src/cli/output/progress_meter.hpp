#pragma once

#include <string>

#include "gpuprimes/options.hpp"

#include "os/clock.hpp"

namespace gpuprimes::cli {

/// Shows progress, rate and time left, once the work has lasted a second.
class ProgressMeter {
 public:
  /// A total of 0 means that it is unknown.
  void update(const Progress& progress);

 private:
  Stopwatch since_start_;
  // The rate is measured from a stage's first report, which leaves out start-up and what a resumed run
  // had done before.
  std::string stage_;
  Stopwatch in_stage_;
  double stage_done_ = -1;
};

}  // namespace gpuprimes::cli

// Checking and tuning the devices that Options::device names. There, "auto" means every OpenCL device
// for selftest, and the strongest one for tune.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "gpuprimes/export.h"
#include "gpuprimes/options.hpp"

namespace gpuprimes {

struct SelfTestResult {
  std::string device;
  std::string check;
  std::string failure;  ///< Empty if the check passed.
};

/// Checks the transfer, and then each kernel against the host engine at low, middle and top ranges.
[[nodiscard]] GPUPRIMES_API std::vector<SelfTestResult> selftest(const Options& options);

struct TuningResult {
  std::string device;
  std::filesystem::path profile;
  std::size_t candidates = 0;
  std::size_t rejected = 0;  ///< For a wrong answer, or because the device could not run them.
  double default_seconds = 0;
  double tuned_seconds = 0;
};

/// Searches each device's sieve parameters for under a minute, and saves a profile that later runs use.
GPUPRIMES_API std::vector<TuningResult> tune(const Options& options);

}  // namespace gpuprimes

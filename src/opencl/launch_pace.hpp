// Keeps launches short. Windows resets a GPU that is busy for two seconds, a desktop stutters long before,
// and work can only be stopped between launches.
#pragma once

#include <atomic>

#include "opencl/work.hpp"

namespace gpuprimes::opencl {

/// How much of one kernel's work a device does in a launch, learned from its launches. Thread-safe.
class LaunchPace {
 public:
  /// Leaves room for a launch to take two and a half times what was expected, within 100 ms.
  static constexpr double kLaunchSeconds = 0.04;

  /// The device is taken to be only as fast as so many CPU cores, until it has been measured.
  explicit LaunchPace(double cores) : affordable_(1e9 * cores * kLaunchSeconds / kGrowth) {}

  /// The cost that one launch may have.
  [[nodiscard]] double affordable() const { return affordable_; }
  /// Whether the next measurement will probably allow more.
  [[nodiscard]] bool growing() const { return growing_; }

  /// Where the slice from unit `first` ends. It has a multiple of `wave` units, unless it is the last.
  [[nodiscard]] uint64_t slice_end(const Work& work, uint64_t first, uint64_t wave) const;
  void record(double cost, double seconds);

 private:
  static constexpr double kGrowth = 4;

  std::atomic<double> affordable_;
  std::atomic<bool> growing_ = true;
};

}  // namespace gpuprimes::opencl

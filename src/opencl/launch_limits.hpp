#pragma once

#include "gpuprimes/options.hpp"

#include "opencl/device.hpp"

namespace gpuprimes::opencl {

inline constexpr uint64_t kMostGroups = uint64_t{1} << 20U;

/// What the user has fixed about launches. A zero leaves the choice open.
struct LaunchLimits {
  uint64_t local_size = 0;
  uint64_t groups = 0;
  uint64_t local_memory = 0;

  static LaunchLimits of(const Options& options) {
    return {options.local_size, options.groups, options.local_memory};
  }
  [[nodiscard]] bool any() const { return local_size != 0 || groups != 0 || local_memory != 0; }
  [[nodiscard]] uint64_t local_size_or(uint64_t usual) const { return local_size != 0 ? local_size : usual; }
  [[nodiscard]] uint64_t groups_or(uint64_t usual) const { return groups != 0 ? groups : usual; }
  [[nodiscard]] uint64_t capped_local_memory(uint64_t bytes) const {
    return local_memory != 0 ? std::min(local_memory, bytes) : bytes;
  }
  /// Throws, with the allowed values, if the device cannot take these.
  void check(const Device& device) const;
};

}  // namespace gpuprimes::opencl

#pragma once

#include <functional>

#include "core/integers.hpp"

namespace gpuprimes::opencl {

/// What a kernel is to do, as units that the queue may launch a slice at a time. See
/// kernels/common/launch.cl.
///
/// A cost is about the nanoseconds that one CPU core would take. The queue measures each kernel's speed, so
/// only the ratios among its own costs must be near the truth. One unit alone must be short on any device.
struct Work {
  enum class Taker { item, group };

  Taker taker = Taker::item;
  uint64_t units = 0;
  double cost_each = 0;
  /// In place of `cost_each` where units differ much: the cost of all before this one.
  std::function<double(uint64_t unit)> cost_before{};
  /// How many times dearer the data can make a unit than those before it. Launches are that much shorter.
  double surprise = 1;
  /// Groups are smaller if the device or the kernel has a lower limit, or gains nothing from them.
  uint64_t largest_group = 256;
  uint64_t exact_group = 0;  ///< If not 0, the only size that will do.
  /// If not 0, no launch has more, and the kernel loops. Work-items always loop, and have a default.
  uint64_t most_groups = 0;

  [[nodiscard]] double cost_of(uint64_t first, uint64_t end) const {
    return cost_before ? cost_before(end) - cost_before(first) : cost_each * static_cast<double>(end - first);
  }
};

inline Work for_items(uint64_t units, double cost_each, uint64_t largest_group = 256) {
  return {.units = units, .cost_each = cost_each, .largest_group = largest_group};
}

inline Work for_groups(uint64_t units, double cost_each, uint64_t largest_group = 256) {
  return {
      .taker = Work::Taker::group, .units = units, .cost_each = cost_each, .largest_group = largest_group};
}

}  // namespace gpuprimes::opencl

#pragma once

#include "sieve/count_tiles.cl.hpp"
#include "sieve/device/planes.hpp"

namespace gpuprimes {

/// For a kernel that gives each tile a group, with a work-item for each strip.
inline opencl::Work for_tiles(uint64_t tiles, double cost_each) {
  return opencl::for_groups(tiles, cost_each, 128);
}

/// Where each tile's matches start in a window of wheel 30: the first step of putting them in order.
class TileCounts {
 public:
  static constexpr const char* kKernelFile = kernels::count_tiles::kFile;

  explicit TileCounts(opencl::Queue& queue) : queue_(queue) {}

  void count(const Planes& window);

  [[nodiscard]] size_t tiles() const { return starts_.size() - 1; }
  [[nodiscard]] uint32_t matches_in(Range tiles) const {
    return starts_[tiles.last + 1] - starts_[tiles.first];
  }
  /// One more than there are tiles: the last is the window's total.
  [[nodiscard]] const opencl::Buffer<uint32_t>& starts_on_device() const { return on_device_; }

 private:
  opencl::Queue& queue_;
  std::vector<uint32_t> starts_;
  opencl::Buffer<uint32_t> on_device_;
};

}  // namespace gpuprimes

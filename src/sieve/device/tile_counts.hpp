#pragma once

#include "sieve/device/planes.hpp"

namespace gpuprimes {

/// Where each tile's matches start in a window of wheel 30: the first step of putting them in order.
class TileCounts {
 public:
  static constexpr uint64_t kTileRows = 16;
  static constexpr uint64_t kTileSpan = kTileRows * kRowSpan;

  explicit TileCounts(opencl::Queue& queue);

  void count(const Planes& window);

  [[nodiscard]] size_t tiles() const { return starts_.size() - 1; }
  [[nodiscard]] uint32_t matches_in(Range tiles) const {
    return starts_[tiles.last + 1] - starts_[tiles.first];
  }
  /// One more than there are tiles: the last is the window's total.
  [[nodiscard]] const opencl::Buffer& starts_on_device() const { return on_device_; }
  /// One group to a tile.
  [[nodiscard]] opencl::Grid grid(uint64_t tiles) const {
    return {tiles, queue_.grid_for(1, 128).group_size};
  }

 private:
  opencl::Queue& queue_;
  opencl::Kernel<opencl::Buffer, uint32_t, opencl::Buffer> count_;
  std::vector<uint32_t> starts_;
  opencl::Buffer on_device_;
};

}  // namespace gpuprimes

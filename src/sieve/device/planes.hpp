// The host's view of the device's bitmap. kernels/common/planes.cl gives the layout.
#pragma once

#include "math/selection.hpp"
#include "math/wheel.hpp"
#include "opencl/queue.hpp"
#include "sieve/device/shape.hpp"

namespace gpuprimes {

/// The presieve crosses off its own primes, so the host answers for the numbers below this.
inline constexpr uint64_t kFirstDeviceNumber = 32;

/// In the eight planes of wheel 30, the numbers and bytes of one row of each.
inline constexpr uint64_t kRowSpan = kRowBits * kWheel;
inline constexpr uint64_t kWovenRowBytes = 8 * kRowBytes;

/// The residue classes of a wheel in which a selection can match, and its offsets, on the device.
struct PlaneTable {
  /// Wheel 30 always has its eight planes, which ordered output relies on; others leave out empty ones.
  PlaneTable(opencl::Queue& queue, uint32_t wheel, const Selection& selection);

  std::vector<uint32_t> entries;
  opencl::Buffer on_device;
  opencl::Buffer member_offsets;
  uint32_t members;
  uint64_t reach;
};

/// A range laid out as planes, and cut into slabs of one segment from each plane.
struct Planes {
  Range range;
  uint64_t base = 0;
  uint32_t wheel = 0;
  uint32_t first_plane = 0;
  uint32_t plane_count = 0;
  uint32_t slab_rows = 0;
  uint32_t slabs = 0;
  opencl::Buffer words;  ///< Empty if only totals are wanted.

  [[nodiscard]] uint32_t rows() const { return slab_rows * slabs; }
  [[nodiscard]] uint64_t bytes() const { return uint64_t{plane_count} * rows() * kRowBytes; }
};

}  // namespace gpuprimes

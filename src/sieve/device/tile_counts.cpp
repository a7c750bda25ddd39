#include "sieve/device/tile_counts.hpp"

#include <numeric>

namespace gpuprimes {

void TileCounts::count(const Planes& window) {
  const uint64_t tiles = (window.range.last - window.base) / TILE_SPAN + 1;
  ASSERT(window.wheel == kWheel && tiles * TILE_SPAN <= kMax32);
  queue_.reserve(on_device_, tiles + 1);
  queue_.launch(for_tiles(tiles, 4e3),
                kernels::count_tiles{.planes = window.words, .rows = window.rows(), .counts = on_device_});
  starts_ = queue_.download(on_device_, tiles);
  // These counts size buffers, so an absurd one must stop here.
  if (*std::max_element(starts_.begin(), starts_.end()) > TILE_ROWS * ROW_BITS * 8) {
    throw opencl::ImpossibleResult(queue_.device().label() + " counted more primes than there are numbers");
  }
  starts_.insert(starts_.begin(), 0);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  queue_.upload(on_device_, starts_);
}

}  // namespace gpuprimes

#include "sieve/device/tile_counts.hpp"

#include <numeric>

namespace gpuprimes {

TileCounts::TileCounts(opencl::Queue& queue)
    : queue_(queue), count_(queue.device(), queue.device().program("reduce/extract.cl"), "count_tiles") {}

void TileCounts::count(const Planes& window) {
  const uint64_t tiles = (window.range.last - window.base) / kTileSpan + 1;
  queue_.reserve(on_device_, (tiles + 1) * sizeof(uint32_t));
  queue_.launch(count_, grid(tiles), window.words, window.rows(), on_device_);
  starts_ = queue_.download<uint32_t>(on_device_, tiles);
  // These counts size buffers, so an absurd one must stop here.
  if (*std::max_element(starts_.begin(), starts_.end()) > kTileRows * kWovenRowBytes * 8) {
    throw device_failure(queue_.device().label() + " counted more primes than there are numbers");
  }
  starts_.insert(starts_.begin(), 0);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  queue_.upload(on_device_, starts_);
}

}  // namespace gpuprimes

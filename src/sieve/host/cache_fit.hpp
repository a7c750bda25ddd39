#pragma once

#include <bit>

#include "core/integers.hpp"
#include "os/machine.hpp"

namespace gpuprimes {

/// The sizes in which the tuned sieve works.
struct CacheFit {
  size_t block_bytes;  ///< For the first cache level.
  size_t plane_bytes;  ///< For the second, which it shares with the sieving primes. A power of two.

  static CacheFit of_this_machine() {
    static const CacheFit fit = [] {
      const os::CacheSizes caches = os::cache_sizes();
      return CacheFit{std::clamp<size_t>(caches.level1, 32 * kKiB, 64 * kKiB),
                      std::bit_floor(std::clamp<size_t>(caches.level2 / 2, 256 * kKiB, 512 * kKiB))};
    }();
    return fit;
  }

  [[nodiscard]] uint64_t plane_bits() const { return 8 * plane_bytes; }
};

}  // namespace gpuprimes

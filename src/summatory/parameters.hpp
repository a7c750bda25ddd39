// The numbers that split pi(x) into Gourdon's terms. docs/gourdon.md states the formulas.
#pragma once

#include "core/integers.hpp"

namespace gpuprimes::gourdon {

/// From here on 2, 3 and 5 are at most x^(1/4), which the wheel relies on.
inline constexpr uint64_t kSmallestX = 625;

struct Parameters {
  /// Moves y and z to the nearest values with x^(1/3) < y <= z < x^(1/2). `limit` is at least kSmallestX.
  Parameters(uint64_t limit, uint64_t wanted_y, uint64_t wanted_z);

  /// The fastest known, with tables that leave most of a device's memory budget free.
  static Parameters choose(uint64_t limit, uint64_t memory_budget);

  /// Another y and another z, which give every term another value.
  [[nodiscard]] Parameters alternative() const;

  uint64_t x;
  uint64_t cube_root;
  uint64_t y;
  uint64_t z;
  uint64_t x_star;
  uint64_t k;  ///< So many primes, 3 to 8, are sieved out before the first special leaf.
};

}  // namespace gpuprimes::gourdon

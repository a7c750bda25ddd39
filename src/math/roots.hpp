#pragma once

#include <cmath>

#include "core/integers.hpp"

namespace gpuprimes {

/// The largest r with r^degree <= n, for a degree of at least 2.
inline uint64_t integer_root(uint64_t n, unsigned degree) {
  const auto fits = [&](uint64_t root) {
    uint64_t rest = n;
    for (unsigned i = 1; i < degree; ++i) rest /= root;
    return root <= rest;
  };
  uint64_t root = static_cast<uint64_t>(std::pow(static_cast<double>(n), 1.0 / degree));
  while (root > 0 && !fits(root)) --root;
  while (fits(root + 1)) ++root;
  return root;
}

inline uint64_t square_root(uint64_t n) { return integer_root(n, 2); }

}  // namespace gpuprimes

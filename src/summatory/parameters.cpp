#include "summatory/parameters.hpp"

#include "math/roots.hpp"
#include "summatory/candidates.hpp"

namespace gpuprimes::gourdon {

Parameters::Parameters(uint64_t limit, uint64_t wanted_y, uint64_t wanted_z)
    : x(limit),
      cube_root(integer_root(x, 3)),
      y(std::clamp(wanted_y, cube_root + 1, square_root(x) - 1)),
      z(std::clamp(wanted_z, y, square_root(x) - 1)),
      x_star(std::max(integer_root(x, 4), x / y / y)),
      k(static_cast<uint64_t>(std::ranges::upper_bound(kFirstPrimes, integer_root(x, 4)) -
                              kFirstPrimes.begin())) {
  ASSERT(x >= kSmallestX);
}

Parameters Parameters::choose(uint64_t limit, uint64_t memory_budget) {
  // Larger values trade sieving for leaves. The best ratio to x^(1/3) grows like the cube of ln x, and
  // is about the same on a GPU and on the host.
  const double real = static_cast<double>(limit);
  const double best_y = std::cbrt(real) * std::pow(std::log(real), 3) / 4500;
  // The tables take less than a byte for each number up to z.
  const uint64_t largest_z = memory_budget / 4;
  return {limit, std::min(saturating_cast(best_y), largest_z),
          std::min(saturating_cast(2 * best_y), largest_z)};
}

Parameters Parameters::alternative() const {
  const Parameters smaller(x, y - y / 4, z - z / 8 - 1);
  return smaller.y != y && smaller.z != z ? smaller : Parameters(x, y + y / 8 + 1, z + z / 8 + 1);
}

}  // namespace gpuprimes::gourdon

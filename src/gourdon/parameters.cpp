#include "gourdon/parameters.hpp"

#include <optional>

#include "gourdon/tables/candidates.hpp"
#include "gourdon/weights/classes.hpp"
#include "math/arithmetic/roots.hpp"

namespace gpuprimes::gourdon {
namespace {

/// What the tables' entries and the kernels' words can hold.
struct Limits {
  uint64_t y;
  uint64_t z;
  unsigned position_bits;  ///< Of x / z.
};

Limits limits_of(const Weight& weight) {
  return weight.is_plain() ? Limits{2 * kMax32, 15'000'000'000, 59} : Limits{kMax32 / 2, kMax32 / 2, 47};
}

}  // namespace

u128 largest_x(const Weight& weight) {
  u128 power = 1;
  for (unsigned digit = 0; digit < largest_exponent(weight); ++digit) power *= 10;
  return power;
}

Parameters::Parameters(u128 limit, uint64_t wanted_y, uint64_t wanted_z, const Weight& weighed_by)
    : x(limit),
      weight(weighed_by),
      root(wide_square_root(x)),
      cube_root(integer_root(x, 3)),
      fourth_root(square_root(root)),
      // With a weight only 2, 3 and 5 are presieved, since more primes would need too long a table.
      k(static_cast<uint64_t>(std::ranges::upper_bound(kFirstPrimes, weight.is_plain() ? fourth_root : 5) -
                              kFirstPrimes.begin())) {
  ASSERT(x >= kSmallestX && x <= largest_x(weight));
  const Limits limits = limits_of(weight);
  y = std::clamp(wanted_y, cube_root + 1, std::min(root - 1, limits.y));
  z = std::clamp(wanted_z, std::max(y, low_half(x >> limits.position_bits) + 1),
                 std::min(root - 1, limits.z));
  x_star = std::max(fourth_root, low_half(x / y / y));
}

Parameters Parameters::choose(u128 limit, const Weight& weight, bool on_gpu, TableRoom room) {
  // Larger values trade sieving for leaves. The best ratio to x^(1/3) grows like the cube of ln x.
  const double real = static_cast<double>(limit);
  // Sieving is dearer with a weight, and on a GPU once there are enough leaves to fill it.
  const bool fills_gpu = on_gpu && real >= (weight.is_plain() ? 1e18 : 1e15);
  const double plain_boost = !fills_gpu ? 1 : real < 3e21 ? 1.4 : 1.8;
  const double boost = weight.is_plain() ? plain_boost : (fills_gpu ? 2.5 : 1.4);
  double best_y = boost * std::cbrt(real) * std::pow(std::log(real), 3) / 4500;
  const double z_over_y = fills_gpu && weight.is_plain() && real >= 1e20 ? 3 : 2;
  std::optional<Parameters> leanest;
  for (;; best_y *= 0.95) {
    const Parameters tried(limit, saturating_cast(best_y), saturating_cast(z_over_y * best_y), weight);
    if (tried.fits(room) && tried.alternative().fits(room)) return tried;
    if (!leanest || tried.table_room().bytes < leanest->table_room().bytes) leanest = tried;
    if (z_over_y * best_y < static_cast<double>(tried.cube_root)) return *leanest;
  }
}

Parameters Parameters::alternative() const {
  const Parameters smaller(x, y - y / 4, z - z / 8 - 1, weight);
  return smaller.y != y && smaller.z != z ? smaller : Parameters(x, y + y / 8 + 1, z + z / 8 + 1, weight);
}

TableRoom Parameters::table_room() const {
  const uint64_t factors = sizeof(uint16_t) * (candidates_through(z) + SPARE_FACTOR_ENTRIES);
  // With a weight, each lane holds a few 128-bit numbers for each class and each prime up to x*.
  const uint64_t by_class =
      weight.is_plain() ? 0 : 7 * sizeof(u128) * classes_modulo(weight.modulus) * most_primes(x_star, x_star);
  return {factors + sizeof(uint32_t) * most_primes(y, y) + sizeof(PiWord) * (y / WORD_SPAN + 2) + by_class,
          factors};
}

bool Parameters::fits(TableRoom room) const {
  const TableRoom needed = table_room();
  return needed.bytes <= room.bytes && needed.largest_array <= room.largest_array;
}

}  // namespace gpuprimes::gourdon

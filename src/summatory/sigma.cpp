#include "summatory/sigma.hpp"

#include "math/roots.hpp"
#include "summatory/term_ac.hpp"

namespace gpuprimes::gourdon {
namespace {

// Dividing needs the whole product, though the sum may wrap.
uint64_t pairs(uint64_t n) { return low_half(u128{n} * (n - 1) / 2); }
uint64_t squares_below(uint64_t n) {
  ASSERT(n < uint64_t{1} << 42U);
  return low_half(u128{n} * (n - 1) * (2 * n - 1) / 6);
}

}  // namespace

uint64_t sigma(const Tables& tables, uint64_t primes_to_root) {
  const uint64_t x = tables.parameters.x;
  const uint64_t y = tables.parameters.y;
  const PiTable& pi = tables.pi;
  const uint64_t a = pi(y);
  const uint64_t b = pi(tables.parameters.cube_root);
  const uint64_t c = pi(square_root(x / y));
  const uint64_t d = pi(tables.parameters.x_star);

  uint64_t sum = a - 1 + pairs(primes_to_root) - pairs(a);
  sum += pairs(a - b);
  sum += a * (b - pairs(c) + pairs(d) - d);
  sum += squares_below(b) - b - squares_below(d) + d;
  for (uint64_t i = d; i < b; ++i) {
    const uint64_t p = tables.primes[i];
    const uint64_t mirror = pi(mirror_point(x / p));
    sum += (i < c ? a * pi(x / p / y) : pi(x / p / p)) - mirror * mirror;
  }
  return sum;
}

}  // namespace gpuprimes::gourdon

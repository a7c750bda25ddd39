#include "math/estimates.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace gpuprimes {
namespace {

// li(x) by the series of Ei(ln x). Its terms are all positive, so nothing cancels.
double logarithmic_integral(double x) {
  const double log_x = std::log(x);
  double sum = std::numbers::egamma + std::log(log_x);
  double power = 1;
  for (int k = 1; k < 160; ++k) {
    power *= log_x / k;
    sum += power / k;
  }
  return sum;
}

struct Estimate {
  double value;
  double error;
};

// Schoenfeld's |pi(x) - li(x)| < sqrt(x) ln(x) / (8 pi) for x >= 2657, which Buethe proved up to 1.4e25.
Estimate bounded_prime_count(uint64_t x) {
  const double real = static_cast<double>(x);
  ASSERT(real <= 1.4e25);
  if (x < 2657) return {real / 4, real / 4 + 1};
  const double rounding = 1 + real * 1e-14;
  return {logarithmic_integral(real), std::sqrt(real) * std::log(real) / (8 * std::numbers::pi) + rounding};
}

}  // namespace

double riemann_r(double x) {
  // Later terms add up to a handful, which is far below R's own error.
  constexpr std::array<int, 15> kMoebius = {1, -1, -1, 0, -1, 1, -1, 0, 0, 1, -1, 0, -1, 1, 1};
  double sum = 0;
  for (size_t k = 1; k <= kMoebius.size(); ++k) {
    const double degree = static_cast<double>(k);
    const double root = std::pow(x, 1 / degree);
    if (root < 2) break;
    sum += kMoebius[k - 1] * logarithmic_integral(root) / degree;
  }
  return sum;
}

double estimate_nth_prime(double n) {
  double x = std::max(n * std::log(n + 2), 2.0);
  for (int step = 0; step < 20; ++step) x = std::max(x - (riemann_r(x) - n) * std::log(x), 2.0);
  return x;
}

double prime_spacing(uint64_t x) { return std::log(static_cast<double>(x) + 8); }

// Montgomery and Vaughan: any y > 1 consecutive numbers hold at most 2y / ln(y) primes.
bool fit_into(uint64_t numbers, uint64_t primes) {
  const double y = static_cast<double>(numbers);
  return static_cast<double>(primes) <= (y < 8 ? y : 2 * y / std::log(y));
}

bool is_possible_prime_count(Range range, uint64_t count) {
  const double found = static_cast<double>(count);
  if (!fit_into(width(range), count)) return false;
  const Estimate through_last = bounded_prime_count(range.last);
  const Estimate before_first = bounded_prime_count(std::max<uint64_t>(range.first, 1) - 1);
  return std::abs(found - (through_last.value - before_first.value)) <=
         through_last.error + before_first.error;
}

}  // namespace gpuprimes

#include "api/batch_costs.hpp"

#include <cmath>

namespace gpuprimes {
namespace {

// An even sample, since the cost of a number depends on its size.
template <typename Cost>
double total_cost(std::span<const uint64_t> numbers, const Cost& cost_of) {
  const size_t stride = numbers.size() / 61 + 1;
  double total = 0;
  for (size_t i = 0; i < numbers.size(); i += stride)
    total +=
        cost_of(static_cast<double>(numbers[i])) * static_cast<double>(std::min(stride, numbers.size() - i));
  return total;
}

}  // namespace

double testing_seconds(Machine machine, std::span<const uint64_t> numbers, uint64_t threads) {
  if (machine == Machine::gpu) return 0.002 + kNano * static_cast<double>(numbers.size());
  return kNano * total_cost(numbers, [](double n) { return 30 + std::log2(n + 1); }) /
         speed_of(static_cast<double>(threads));
}

double factoring_seconds(Machine machine, std::span<const uint64_t> numbers, uint64_t threads) {
  // Most numbers end their search at their second largest factor, which grows slowly.
  const double searches = total_cost(numbers, [](double n) { return std::pow(n / 0x1p64, 0.17); });
  const double count = static_cast<double>(numbers.size());
  if (machine == Machine::gpu) return 0.003 + kNano * (30 * count + 50 * searches);
  return kNano * (120 * count + 14'000 * searches) / speed_of(static_cast<double>(threads));
}

}  // namespace gpuprimes

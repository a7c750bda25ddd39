#include "api/batch_costs.hpp"

#include <cmath>

#include "batch/batch.hpp"
#include "batch/numbers.hpp"

namespace gpuprimes {

template <typename Number>
double testing_seconds(Machine machine, std::span<const Number> numbers, uint64_t threads) {
  if (machine == Machine::gpu) return 0.002 + kNano * static_cast<double>(numbers.size_bytes()) / 8;
  const auto nanoseconds = [](u128 n) { return n <= kMax64 ? 30 + bit_length(n) : 3 * bit_length(n); };
  return kNano * total_cost(numbers, nanoseconds) / speed_of(static_cast<double>(threads));
}

template <typename Number>
double factoring_seconds(Machine machine, std::span<const Number> numbers, uint64_t threads) {
  const double weight = total_cost(numbers, factoring_weight);
  const double count = static_cast<double>(numbers.size());
  if (machine == Machine::gpu) return 0.003 + kNano * (20 * count + 10 * weight);
  return kNano * (120 * count + 7000 * weight) / speed_of(static_cast<double>(threads));
}

template double testing_seconds(Machine, std::span<const uint64_t>, uint64_t);
template double testing_seconds(Machine, std::span<const Uint128>, uint64_t);
template double factoring_seconds(Machine, std::span<const uint64_t>, uint64_t);
template double factoring_seconds(Machine, std::span<const Uint128>, uint64_t);

}  // namespace gpuprimes

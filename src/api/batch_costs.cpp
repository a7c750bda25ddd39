#include "api/batch_costs.hpp"

#include <cmath>

#include "batch/factoring_weight.hpp"
#include "batch/numbers.hpp"
#include "math/wide_primality.hpp"

namespace gpuprimes {

template <typename Number>
double testing_seconds(Machine machine, const NumberSource<Number>& numbers, uint64_t threads) {
  if (machine == Machine::gpu) return 0.002 + kNano * static_cast<double>(numbers.size_bytes()) / 8;
  const auto nanoseconds = [](u128 n) {
    if (n <= kMax64) return 30 + bit_length(n);
    return bit_length(n) * (!is_wide_prime(n) ? 2 : n < kFirstUnproven ? 170 : 35);
  };
  return kNano * total_cost(numbers, nanoseconds) / speed_of(static_cast<double>(threads));
}

template <typename Number>
double factoring_seconds(Machine machine, std::span<const Number> numbers, uint64_t threads) {
  const double weight =
      factoring_weight(numbers, machine == Machine::host ? Factorer::host : Factorer::device);
  const double count = static_cast<double>(numbers.size());
  // However few the numbers are, the rounds for the hardest follow one another.
  const double rounds = std::clamp(weight / 20'000, 0.003, std::is_same_v<Number, Uint128> ? 0.035 : 0.003);
  if (machine == Machine::gpu) return rounds + kNano * (18 * count + 7 * weight);
  return kNano * (120 * count + 6000 * weight) / speed_of(static_cast<double>(threads));
}

template double testing_seconds(Machine, const NumberSource<uint64_t>&, uint64_t);
template double testing_seconds(Machine, const NumberSource<Uint128>&, uint64_t);
template double factoring_seconds(Machine, std::span<const uint64_t>, uint64_t);
template double factoring_seconds(Machine, std::span<const Uint128>, uint64_t);

}  // namespace gpuprimes

#include "big_factors/big_factoring.hpp"

#include "big_factors/sieve_search.hpp"
#include "math/factoring/factoring.hpp"
#include "math/factoring/quadratic_sieve.hpp"
#include "math/primality/big_primality.hpp"
#include "math/primality/nearest.hpp"
#include "math/primality/small_factors.hpp"
#include "math/primality/wide_primality.hpp"
#include "runtime/brief_run.hpp"
#include "runtime/host_memory.hpp"

namespace gpuprimes {
namespace {

using Rest = BigFactoring::State::Rest;

constexpr size_t kLeastTrialBits = 12;
constexpr size_t kMostQuicklyTestedBits = 8192;
constexpr size_t kMostQuicklySievedBits = 184;
// From here on the host takes long enough for a part that a device should try curves on it first.
constexpr size_t kLeastSharedBits = 104;

// About a tenth of a second.
uint64_t quick_curves(size_t bits) {
  return curves_for_effort(1e5 * std::pow(256 / static_cast<double>(bits), 1.7));
}

bool can_be_sieved(size_t bits, uint64_t memory) {
  return bits <= kMostSievedBits && SquareFinder::bytes_for(FactorBase::size_for(bits)) <= memory;
}

size_t cleared_bits_of(const Rest& rest) {
  return std::max(bits_cleared_by(rest.next_curve), kLeastTrialBits);
}

// A root of a number that has no small factor, or 1 if it is no power.
Integer root_of(const Integer& number, const StopCheck& check_stop) {
  const mpz_class power = to_gmp(number);
  if (mpz_perfect_power_p(power.get_mpz_t()) == 0) return 1;
  mpz_class root;
  for (uint64_t exponent = 2; mpz_root(root.get_mpz_t(), power.get_mpz_t(), checked_u32(exponent)) == 0;) {
    exponent = word_prime_above(exponent);
    check_stop();
  }
  return from_gmp(root);
}

// The first step of Fermat's method, or 1. It splits two factors that agree in their upper halves, which no
// other method notices.
Integer factor_beside_root(const Integer& number) {
  const mpz_class n = to_gmp(number);
  const mpz_class middle = sqrt(n) + 1;
  const mpz_class excess = middle * middle - n;
  return mpz_perfect_square_p(excess.get_mpz_t()) != 0 ? from_gmp(middle - sqrt(excess)) : 1;
}

mpz_class product_of(std::span<const Integer> factors) {
  if (factors.size() <= 1) return factors.empty() ? 1 : to_gmp(factors.front());
  return product_of(factors.first(factors.size() / 2)) * product_of(factors.subspan(factors.size() / 2));
}

}  // namespace

uint64_t memory_for_sieving(const Options& options) { return HostMemory(options).in_all() / 2; }

double sieving_effort(size_t bits) { return std::exp2((static_cast<double>(bits) - 160) / 10.7); }

uint64_t curves_before_sieving(size_t bits, uint64_t memory) {
  return can_be_sieved(bits, memory) ? curves_for_effort(20'000 * sieving_effort(bits)) : kMostCurves;
}

bool is_quickly_sieved(size_t bits, uint64_t memory) {
  return bits <= kMostQuicklySievedBits && can_be_sieved(bits, memory);
}

BigFactoring::Means BigFactoring::Means::on_this_thread(const StopCheck& check_stop, uint64_t memory) {
  const auto execute = [check_stop](const Task& task, Consumer& consumer) {
    Lane lane{{}, "host", task.host_worker({})};
    run_briefly(task.positions(), lane, consumer, check_stop);
  };
  return {execute, execute, check_stop, memory};
}

BigFactoring::BigFactoring(Integer number) : state{{}, {{number}}}, number_(std::move(number)) {
  // The test that a factor may spare is only one of many.
  const uint64_t bound = std::max(worthwhile_factor_bound(number_.bits(), 2), uint64_t{1} << kLeastTrialBits);
  mpz_class small = to_gmp(product_of_small_factors(number_, bound));
  for (uint64_t prime = 2; small != 1; prime = word_prime_above(prime)) {
    if (small < checked_u32(std::min(prime * prime, kMax32))) prime = small.get_ui();
    if (mpz_divisible_ui_p(small.get_mpz_t(), checked_u32(prime)) == 0) continue;
    small /= checked_u32(prime);
    take_prime(prime);
  }
}

void BigFactoring::take_prime(const Integer& prime) {
  const mpz_class divisor = to_gmp(prime);
  for (Rest& rest : state.rests) {
    mpz_class value = to_gmp(rest.value);
    const mp_bitcnt_t power = mpz_remove(value.get_mpz_t(), value.get_mpz_t(), divisor.get_mpz_t());
    if (power == 0) continue;
    rest = {from_gmp(value), rest.next_curve};
    state.primes.insert(std::ranges::upper_bound(state.primes, prime), power, prime);
  }
  std::erase_if(state.rests, [](const Rest& rest) { return rest.value == 1; });
  std::ranges::sort(state.rests, {}, &Rest::value);
}

// The curves so far have failed for both parts. The smaller is finished first, which takes its primes out of
// the other.
void BigFactoring::split_first(const Integer& divisor) {
  Rest& first = state.rests.front();
  first = {first.value / divisor, first.next_curve};
  state.rests.push_back({divisor, first.next_curve});
  std::ranges::sort(state.rests, {}, &Rest::value);
}

void BigFactoring::examine_first(const StopCheck& check_stop) {
  const Integer value = state.rests.front().value;
  if (!is_big(value)) {
    std::vector<Uint128> primes;
    append_wide_factors(to_u128(value), primes, check_stop);
    for (const Uint128 prime : primes) take_prime(prime);
  } else if (const Integer root = root_of(value, check_stop); root != 1) {
    split_first(root);
  } else if (is_probable_prime(value, check_stop)) {
    take_prime(value);
  } else if (const Integer factor = factor_beside_root(value); factor != 1) {
    split_first(factor);
  } else {
    state.rests.front().is_composite = true;
  }
}

void BigFactoring::try_curves_to(uint64_t end, const Means& means) {
  Rest& rest = state.rests.front();
  const Range planned{rest.next_curve, end - 1};
  const CurveTask task(rest.value, planned);
  CurveConsumer consumer(rest.value, planned, [&](uint64_t next_curve) {
    rest.next_curve = next_curve;
    means.on_progress(cleared_bits_of(rest), 0);
  });
  means.try_curves(task, consumer);
  rest.next_curve = consumer.outcome().next_curve;
  if (consumer.outcome().divisor != 1) split_first(consumer.outcome().divisor);
}

void BigFactoring::sieve_first(const Means& means) {
  const Rest& rest = state.rests.front();
  const FactorBase base(to_gmp(rest.value));
  if (const uint32_t divisor = base.own_divisor(); divisor != 1) return split_first(divisor);
  SquareFinder finder(base);
  RelationConsumer consumer(
      rest.value, finder, [&] { means.on_progress(cleared_bits_of(rest), finder.share_done()); },
      means.check_stop);
  means.sieve(SieveTask(base, finder), consumer);
  ASSERT(consumer.divisor() != 1);
  split_first(consumer.divisor());
}

bool BigFactoring::step(const Means& means) {
  if (state.rests.empty()) return false;
  const Rest& rest = state.rests.front();
  const size_t bits = rest.value.bits();
  if (means.reach == Reach::first && !is_big(rest.value) && bits >= kLeastSharedBits &&
      (rest.is_composite || !is_wide_prime(to_u128(rest.value)))) {
    state.rests.front().is_composite = true;
    return false;
  }
  if (!rest.is_composite || !is_big(rest.value)) {
    if (means.reach != Reach::all && bits > kMostQuicklyTestedBits) return false;
    examine_first(means.check_stop);
    return true;
  }
  const uint64_t before_sieving = curves_before_sieving(bits, means.memory);
  uint64_t end = before_sieving;
  if (means.reach != Reach::all) end = std::min(end, quick_curves(bits));
  if (means.reach == Reach::first) end = std::min(end, kFirstCurves);
  if (rest.next_curve >= end) {
    if (means.reach == Reach::first ||
        (means.reach == Reach::quick && !is_quickly_sieved(bits, means.memory)))
      return false;
    end = means.curves_in_time_of(bits, end);
  }
  if (rest.next_curve < end) {
    try_curves_to(end, means);
  } else {
    sieve_first(means);
  }
  return true;
}

const Rest* BigFactoring::rest_for_curves() const {
  return !state.rests.empty() && state.rests.front().is_composite ? &state.rests.front() : nullptr;
}

// Curves that found a divisor may have met others too, so they do not count as tried on the parts.
void BigFactoring::take_outcome(Range curves, const Integer& divisor) {
  if (divisor != 1) return split_first(divisor);
  uint64_t& next_curve = state.rests.front().next_curve;
  next_curve = curves_for_effort(effort_of_curves(next_curve) + effort_of(curves));
}

bool BigFactoring::is_sound() const {
  std::vector<Integer> parts = state.primes;
  for (const Rest& rest : state.rests) {
    if (rest.next_curve >= kMostCurves || rest.value.word(0) % 2 == 0 ||
        (rest.is_composite && rest.value.bits() < kLeastSharedBits))
      return false;
    parts.push_back(rest.value);
  }
  return std::ranges::is_sorted(state.primes) && std::ranges::count(parts, 1) == 0 &&
         product_of(parts) == to_gmp(number_);
}

Factoring BigFactoring::report() const {
  if (!is_sound()) throw WrongResult("the factors of " + brief_text(number_) + " do not multiply to it");
  Factoring factoring{number_, state.primes};
  for (const Rest& rest : state.rests) {
    factoring.cofactors.push_back({rest.value, rest.is_composite, cleared_bits_of(rest)});
  }
  return factoring;
}

}  // namespace gpuprimes

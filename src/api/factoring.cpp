// The prime factors of the caller's numbers.
#include <atomic>

#include "gpuprimes/engine.hpp"

#include "api/batches.hpp"
#include "core/parallel.hpp"
#include "os/machine.hpp"
#include "plan/batch_costs.hpp"
#include "questions/big_factors.hpp"

namespace gpuprimes {
namespace {

template <typename Number>
Route plan_factoring(Session& session, std::span<const Number> numbers) {
  return plan_batch(session, [&](const Machine& machine) { return factoring_seconds(machine, numbers); });
}

/// Empties a result and reserves its memory. Much fresh memory is faulted in while the work starts, but only
/// until it is needed: waiting for gigabytes would keep the question from being cancelled.
template <typename Result>
class FactorRoom {
 public:
  FactorRoom(Result& result, size_t numbers) : result_(result) {
    const bool is_fresh = result.starts.capacity() <= numbers;
    reset();
    os::reserve_in_huge_pages(result.starts, numbers + 1);
    os::reserve_in_huge_pages(result.factors, 6 * numbers);
    if (is_fresh && numbers > 1'000'000) touching_ = start_beside(2, [this, numbers] { touch(numbers); });
  }
  ~FactorRoom() { is_needed_ = true; }
  FactorRoom(const FactorRoom&) = delete;
  FactorRoom& operator=(const FactorRoom&) = delete;

  Result& claim() {
    is_needed_ = true;
    if (touching_.valid()) touching_.get();
    return result_;
  }

 private:
  void reset() {
    result_.factors.clear();
    result_.starts.assign(1, 0);
  }
  void touch(size_t numbers) {
    for (size_t touched = 64 * kKiB; touched <= numbers && !is_needed_; touched += 64 * kKiB) {
      result_.starts.resize(touched);
      result_.factors.resize(4 * touched);
    }
    reset();
  }

  Result& result_;
  std::atomic<bool> is_needed_ = false;
  std::future<void> touching_;
};

template <typename Number, typename Result>
uint64_t factor_batch(Run& run, std::span<const Number> numbers, Result& result, Portion portion = {}) {
  FactorRoom<Result> room(result, numbers.size());
  return run_batch<FactorTaskOf<Number>>(
      run, plan_factoring<Number>, numbers,
      [&](const PartOf<Number>& part) { FactorTaskOf<Number>::append(part, room.claim()); }, portion);
}

// A caller may ask for the factors of an earlier result's factors, into that same result.
template <typename Number>
bool lies_in(std::span<const Number> numbers, const std::vector<Number>& result) {
  return std::greater_equal()(numbers.data(), result.data()) &&
         std::less()(numbers.data(), result.data() + result.size());
}

template <typename Number>
void place_factoring(Session& session, std::span<const Number> numbers) {
  Run run(session);
  run.answer([&] {
    run.note(Algorithm::test, plan_factoring(session, numbers).placement);
    return 0U;
  });
}

// Those below 2^128, in a form that a device can read.
std::vector<Uint128> wide_ones_of(std::span<const Integer> numbers) {
  std::vector<Uint128> wide;
  wide.reserve(numbers.size());
  for (const Integer& number : numbers) {
    if (!is_big(checked_size(number))) wide.push_back(to_public(to_u128(number)));
  }
  return wide;
}

uint64_t factor_wide(Run& run, std::span<const Uint128> numbers, FactorizationsOf<Integer>& result) {
  const bool proves = run.session().options().prove;
  const Portion factoring = before_proofs(proves, BatchWork::factoring, NumberSource<Uint128>(numbers));
  const uint64_t found = factor_batch(run, numbers, result, factoring);
  UnprovenPrimes unproven(proves);
  unproven.add(result.factors);
  unproven.settle(run, factoring);
  return found;
}

/// Returns how many it finished.
uint64_t factor_in_turn(Run& run, std::span<const Integer> numbers, double most_seconds,
                        const std::function<void(const Factoring&)>& receive) {
  require_batch_algorithm(run.session());
  if (run.session().options().prove) require_provable(numbers);
  const std::vector<Uint128> wide = wide_ones_of(numbers);
  FactorizationsOf<Integer> wide_factors;
  uint64_t finished = 0;
  if (!wide.empty()) run.draft(0, 0, [&] { finished = factor_wide(run, wide, wide_factors); });

  size_t next = 0;
  size_t next_wide = 0;
  const auto deliver_wide_ones = [&] {
    for (; next < numbers.size() && !is_big(numbers[next]); ++next) {
      const std::span<const Integer> primes = wide_factors[next_wide++];
      receive({numbers[next], {primes.begin(), primes.end()}});
    }
  };
  deliver_wide_ones();
  std::vector<Integer> big;
  std::ranges::copy_if(numbers, std::back_inserter(big), is_big);
  factor_big_numbers(run, big, most_seconds, [&](const Factoring& factoring) {
    finished += factoring.cofactors.empty() ? 1U : 0U;
    receive(factoring);
    ++next;
    deliver_wide_ones();
  });
  return finished;
}

}  // namespace

void Engine::expect_factoring(std::span<const uint64_t> numbers) { place_factoring(*session_, numbers); }

Factorizations Engine::factor(std::span<const uint64_t> numbers) {
  Factorizations result;
  factor(numbers, result);
  return result;
}

void Engine::factor(std::span<const uint64_t> numbers, Factorizations& result) {
  if (lies_in(numbers, result.factors)) return factor(std::vector(numbers.begin(), numbers.end()), result);
  Run run(*session_);
  run.answer([&] { return factor_batch(run, numbers, result); });
}

void Engine::expect_factoring(std::span<const Integer> numbers) {
  place_factoring<Uint128>(*session_, wide_ones_of(numbers));
}

FactorizationsOf<Integer> Engine::factor(std::span<const Integer> numbers) {
  FactorizationsOf<Integer> result;
  factor(numbers, result);
  return result;
}

void Engine::factor(std::span<const Integer> numbers, FactorizationsOf<Integer>& result) {
  if (lies_in(numbers, result.factors)) return factor(std::vector(numbers.begin(), numbers.end()), result);
  Run run(*session_);
  run.answer([&] {
    if (std::ranges::none_of(numbers, is_big)) return factor_wide(run, wide_ones_of(numbers), result);
    result = {};
    return factor_in_turn(run, numbers, std::numeric_limits<double>::infinity(), [&](const Factoring& one) {
      result.factors.insert(result.factors.end(), one.primes.begin(), one.primes.end());
      result.starts.push_back(result.factors.size());
    });
  });
}

void Engine::try_to_factor(std::span<const Integer> numbers, const Receiver<Factoring>& receive,
                           double most_seconds) {
  require_argument(most_seconds > 0, "the time allowed for a number must be above 0 seconds");
  Run run(*session_);
  if (session_->options().checkpoint != nullptr && numbers.size() == 1) {
    // No file of version 1 has this job.
    run.keep_checkpoint(
        "factor " + to_string(checked_size(numbers.front())),
        [](std::string_view /*job*/, const Journal::Stages& /*stages*/) { return std::nullopt; });
  }
  run.answer([&] {
    return factor_in_turn(run, numbers, most_seconds, [&](const Factoring& one) { receive({&one, 1}); });
  });
}

}  // namespace gpuprimes

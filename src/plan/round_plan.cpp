#include "plan/round_plan.hpp"

#include "big_tests/shape.hpp"
#include "plan/curve_plan.hpp"
#include "rates/rates.hpp"

namespace gpuprimes {
namespace {

struct Waiting {
  Attempt* attempt;
  size_t bits;
  size_t room;  ///< The most bits that cost a device the same.
  uint64_t next_curve;
};

std::vector<Waiting> waiting_for_curves(std::span<Attempt> attempts) {
  std::vector<Waiting> waiting;
  for (Attempt& attempt : attempts) {
    const BigFactoring::State::Rest* rest =
        attempt.is_away || attempt.is_over() ? nullptr : attempt.begun().rest_for_curves();
    if (rest == nullptr || rest->value.bits() >= big_tests::kMostDeviceBits) continue;
    const size_t bits = rest->value.bits();
    waiting.push_back({&attempt, bits,
                       big_tests::shape_for(big_tests::Shape::Form::doubles, bits, 1, false).most_bits(),
                       rest->next_curve});
  }
  return waiting;
}

Waiting middle_one(std::vector<Waiting> waiting) {
  const std::vector<Waiting>::iterator middle = waiting.begin() + (std::ssize(waiting) - 1) / 2;
  std::ranges::nth_element(waiting, middle, {},
                           [](const Waiting& one) { return std::pair(one.next_curve, one.bits); });
  return *middle;
}

// For so many like these. Twice the curves take five times as long, as does a sieve beside the curves before
// it.
Cost cost_at_stake(const std::vector<Waiting>& waiting, uint64_t count, uint64_t memory) {
  const Waiting typical = middle_one(waiting);
  const uint64_t before_sieving = curves_before_sieving(typical.bits, memory);
  const uint64_t at_stake = 2 * (before_sieving == kMostCurves ? typical.next_curve : before_sieving);
  return curves_cost(typical.bits, {0, at_stake}, count);
}

/// What each of so many numbers costs. Many cost the same, so the answers are kept.
class Prices {
 public:
  Prices(Session& session, const Machine& device, uint64_t count, uint64_t memory, uint64_t memory_beside)
      : session_(session), device_(device), count_(count), memory_(memory), memory_beside_(memory_beside) {}

  double round_seconds(const Waiting& one) {
    double& seconds = rounds_[{one.room, one.next_curve}];
    if (seconds == 0) seconds = curves_cost(one.room, stretch_from(one.next_curve), count_)(device_);
    return seconds / static_cast<double>(count_);
  }
  /// On all the host's threads. Zero if it cannot be done beside the rounds.
  double sieve_seconds(const Waiting& one) {
    const auto [known, is_new] = sieves_.try_emplace(one.bits, 0);
    if (is_new && is_quickly_sieved(one.bits, memory_beside_))
      known->second = device_.host().seconds(rates::kQuadraticSieve, sieving_effort(one.bits));
    return known->second;
  }
  /// Whether it has had all the curves that the host should wait for.
  bool is_due(const Waiting& one) {
    constexpr double kShareOfSieve = 0.1;
    if (sieve_seconds(one) != 0) return round_seconds(one) > kShareOfSieve * sieve_seconds(one);
    uint64_t& end = ends_[one.bits];
    if (end == 0)
      end = curves_in_time_of(session_, one.bits, curves_before_sieving(one.bits, memory_), count_);
    return one.next_curve >= end;
  }

 private:
  Session& session_;
  Machine device_;
  uint64_t count_;
  uint64_t memory_;
  uint64_t memory_beside_;
  std::map<std::pair<size_t, uint64_t>, double> rounds_;
  std::map<size_t, double> sieves_;
  std::map<size_t, uint64_t> ends_;
};

// The first ones that are not yet due for sieving, as far as one round could take them all.
std::vector<Waiting> leading_ones(std::span<const Waiting> waiting, Prices& prices) {
  std::vector<Waiting> leading;
  double seconds = 0;
  for (const Waiting& one : waiting) {
    if (prices.is_due(one) || prices.round_seconds(one) > one.attempt->seconds_left) continue;
    if ((seconds += prices.round_seconds(one)) > kRoundSeconds) break;
    leading.push_back(one);
  }
  return leading;
}

// Once all are due, curves on the last ones cost nothing for as long as the host is sieving the first.
std::vector<Waiting> last_ones(std::span<const Waiting> waiting, Prices& prices) {
  double host_seconds = 0;
  for (const Waiting& one : waiting) host_seconds += prices.sieve_seconds(one);
  std::vector<Waiting> last;
  double seconds = 0;
  for (size_t index = waiting.size(); index-- != 0;) {
    const Waiting& one = waiting[index];
    if (prices.round_seconds(one) > std::min(prices.sieve_seconds(one), one.attempt->seconds_left)) continue;
    host_seconds -= prices.sieve_seconds(one);
    if ((seconds += prices.round_seconds(one)) > std::min(host_seconds, kRoundSeconds)) break;
    last.push_back(one);
  }
  std::ranges::reverse(last);
  return last;
}

}  // namespace

void prepare_for_rounds(Session& session, std::span<Attempt> sample, uint64_t samples, uint64_t memory) {
  const std::vector<Waiting> waiting = waiting_for_curves(sample);
  if (!waiting.empty()) session.place(cost_at_stake(waiting, waiting.size() * samples, memory));
}

std::optional<RoundPlan> plan_round(Session& session, std::span<Attempt> attempts, uint64_t memory,
                                    uint64_t memory_beside) {
  const std::vector<Waiting> waiting = waiting_for_curves(attempts);
  if (waiting.size() < 2) return std::nullopt;
  const Placement placement = session.place(cost_at_stake(waiting, waiting.size(), memory));
  if (placement.devices.empty()) return std::nullopt;

  Prices prices(session, session.machine_of(placement), waiting.size(), memory, memory_beside);
  std::vector<Waiting> chosen = leading_ones(waiting, prices);
  if (chosen.size() < 2) chosen = last_ones(waiting, prices);
  if (chosen.size() < 2) return std::nullopt;
  // Those that are ahead wait for the others, so that most come to share their rounds.
  const Waiting pivot = middle_one(chosen);
  RoundPlan plan{{}, stretch_from(pivot.next_curve), {}};
  for (const Waiting& one : chosen) {
    if (one.room == pivot.room && one.next_curve <= pivot.next_curve) plan.attempts.push_back(one.attempt);
  }
  for (const Waiting& one : waiting) {
    if (prices.sieve_seconds(one) != 0 && prices.is_due(one) &&
        !std::ranges::binary_search(plan.attempts, one.attempt))
      plan.for_host.push_back(one.attempt);
  }
  return plan;
}

}  // namespace gpuprimes

#include "plan/round_plan.hpp"

#include "big_tests/shape.hpp"
#include "plan/curve_plan.hpp"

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
    const BigFactoring::State::Rest* rest = attempt.is_over() ? nullptr : attempt.begun().rest_for_curves();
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

// The first ones that are not yet due for sieving, as far as one round could take them all. Those that it
// passes over, being due already, are added to `due`.
std::vector<Waiting> leading_ones(Session& session, const Machine& machine, std::span<const Waiting> waiting,
                                  uint64_t memory, std::vector<Attempt*>& due) {
  std::map<size_t, uint64_t> ends;
  std::map<std::pair<size_t, uint64_t>, double> seconds_each;
  std::vector<Waiting> leading;
  double seconds = 0;
  for (const Waiting& one : waiting) {
    uint64_t& end = ends[one.bits];
    if (end == 0)
      end = curves_in_time_of(session, one.bits, curves_before_sieving(one.bits, memory), waiting.size());
    if (one.next_curve >= end) {
      due.push_back(one.attempt);
      continue;
    }
    double& own = seconds_each[{one.room, one.next_curve}];
    if (own == 0) {
      own = curves_cost(one.room, stretch_from(one.next_curve), waiting.size())(machine) /
            static_cast<double>(waiting.size());
    }
    if (own > one.attempt->seconds_left) continue;
    if ((seconds += own) > kRoundSeconds) break;
    leading.push_back(one);
  }
  return leading;
}

}  // namespace

void expect_rounds(Session& session, std::span<Attempt> sample, uint64_t samples, uint64_t memory) {
  const std::vector<Waiting> waiting = waiting_for_curves(sample);
  if (!waiting.empty()) expect_work(session, cost_at_stake(waiting, waiting.size() * samples, memory));
}

std::optional<RoundPlan> plan_round(Session& session, std::span<Attempt> attempts, uint64_t memory) {
  const std::vector<Waiting> waiting = waiting_for_curves(attempts);
  if (waiting.size() < 2) return std::nullopt;
  const Placement placement = session.place(cost_at_stake(waiting, waiting.size(), memory));
  if (placement.devices.empty()) return std::nullopt;

  std::vector<Attempt*> due;
  const std::vector<Waiting> leading =
      leading_ones(session, session.machine_of(placement), waiting, memory, due);
  if (leading.size() < 2) return std::nullopt;
  // Those that are ahead wait for the others, so that most come to share their rounds.
  const Waiting pivot = middle_one(leading);
  RoundPlan plan{{}, stretch_from(pivot.next_curve), std::move(due)};
  for (const Waiting& one : leading) {
    if (one.room == pivot.room && one.next_curve <= pivot.next_curve) plan.attempts.push_back(one.attempt);
  }
  return plan;
}

}  // namespace gpuprimes

// Each thread takes a number of its own, as far as quick steps go, and a device tries curves on many at once.
// A number that needs more then gets all the threads, or the whole device.
#include "questions/big_factors.hpp"

#include "big_factors/attempt_crew.hpp"
#include "big_factors/curve_round.hpp"
#include "math/primality/big_primality.hpp"
#include "plan/curve_plan.hpp"
#include "plan/round_plan.hpp"
#include "runtime/part_receiver.hpp"

namespace gpuprimes {
namespace {

using Reach = BigFactoring::Reach;

class AttemptConsumer final : public ConsumerOf<uint8_t, uint64_t> {
 public:
  explicit AttemptConsumer(std::function<bool(uint64_t index)> take) : take_(std::move(take)) {}

 private:
  bool take(const PartOf<uint8_t>& part) override { return take_(part.range.last); }
  std::function<bool(uint64_t)> take_;
};

void finish_alone(Run& run, BigFactoring& factoring, double seconds, uint64_t memory) {
  constexpr double kShareOfCurves = 0.2;
  std::optional<Factoring>& shown = run.session().last_run.factoring;
  BigFactoring::Means means;
  means.memory = memory;
  means.try_curves = [&](const CurveTask& task, Consumer& consumer) {
    run.execute(task, consumer,
                {.stage = "curves",
                 .route_for = [&](Range rest) { return route_for_curves(run.session(), task, rest); },
                 .title = "curves",
                 .verify_chunks = false,
                 .portion = {0, kShareOfCurves}});
  };
  means.sieve = [&](const Task& task, Consumer& consumer) {
    run.execute(task, consumer,
                {.stage = "sieve",
                 .route_for = on_host(Algorithm::test, false),
                 .title = "sieving",
                 .verify_chunks = false,
                 .portion = {kShareOfCurves, 1}});
  };
  means.check_stop = [&] { run.report_waiting("", {0, 0}, 0); };
  means.on_progress = [&](size_t cleared_bits, double sieved) {
    shown->cofactors.front().cleared_bits = cleared_bits;
    shown->cofactors.front().sieved = sieved;
  };
  // A run that resumes with a faster device must not drop a sieve for more curves.
  means.curves_in_time_of = [&](size_t bits, uint64_t curves) {
    return run.decide("curves-end", [&] { return curves_in_time_of(run.session(), bits, curves); });
  };
  run.within_seconds(seconds, [&] {
    run.repeat("factors", factoring.state, [&](BigFactoring::State& /*state*/) {
      if (!shown) require_state(factoring.is_sound());
      shown = factoring.report();
      return factoring.step(means);
    });
  });
}

// The product is always checked, which leaves only the tests to be done again.
void verify_primes(Run& run, const Factoring& factoring) {
  for (size_t index = 0; index < factoring.primes.size(); ++index) {
    const Integer& prime = factoring.primes[index];
    if (index != 0 && prime == factoring.primes[index - 1]) continue;
    if (!is_probable_prime(prime, [&] { run.report_waiting("", {0, 0}, 0); }))
      throw WrongResult("the factor " + brief_text(prime) + " fails a second test for primality");
  }
}

class BigNumbers {
 public:
  BigNumbers(Run& run, std::span<const Integer> numbers, double most_seconds,
             const std::function<void(const Factoring&)>& receive)
      : run_(run), receive_(receive), memory_(memory_for_sieving(run.session().options())) {
    for (const Integer& number : numbers) attempts_.push_back({&number, most_seconds});
  }

  void factor_all() {
    while (next_ < attempts_.size()) {
      bool rounds_remain = false;
      if (next_ + 1 < attempts_.size() && may_use_device(run_.session()))
        run_.draft(share_before(next_), 0, [&] { rounds_remain = share_a_device(); });
      if (next_ + 1 < attempts_.size()) take_quick_steps(rounds_remain);
      if (next_ == attempts_.size()) return;
      Attempt& attempt = attempts_[next_];
      if (!attempt.is_over()) {
        run_.within({share_before(next_), share_before(next_ + 1)},
                    [&] { finish_alone(run_, attempt.begun(), attempt.seconds_left, memory_); });
      }
      deliver();
    }
  }

 private:
  [[nodiscard]] double share_before(size_t index) const {
    return static_cast<double>(index) / static_cast<double>(attempts_.size());
  }

  std::vector<Attempt*> unfinished() {
    std::vector<Attempt*> some;
    for (Attempt& attempt : std::span(attempts_).subspan(next_)) {
      if (!attempt.is_over()) some.push_back(&attempt);
    }
    return some;
  }

  void deliver() {
    // Only this knows how far a sieve had come.
    std::optional<Factoring> shown = std::exchange(run_.session().last_run.factoring, std::nullopt);
    const Factoring factoring = shown ? *std::move(shown) : attempts_[next_].factoring->report();
    attempts_[next_++].factoring.reset();
    if (run_.session().options().verify) verify_primes(run_, factoring);
    if (!factoring.primes.empty() && factoring.primes.back() >= kAlwaysProvenBelow)
      run_.rely_on_primes_to(factoring.primes.back());
    receive_(factoring);
  }

  // Delivers what is over, up to one that a thread may still have. True if it came so far.
  bool deliver_before(const Attempt* end) {
    while (attempts_.data() + next_ < end && !attempts_[next_].is_away && attempts_[next_].is_over())
      deliver();
    return attempts_.data() + next_ == end;
  }

  // Quick steps end at the first number that needs more, since its row is the next.
  void advance(std::span<Attempt* const> some, Reach reach) {
    if (!some.empty()) {
      AttemptConsumer consumer(
          [&](uint64_t index) { return deliver_before(some[index] + 1) || reach == Reach::first; });
      run_.execute(AttemptTask(some, reach, memory_), consumer,
                   {.route_for = on_host(Algorithm::test, false), .verify_chunks = false});
    }
    deliver_before(attempts_.data() + attempts_.size());
  }

  void take_quick_steps(bool rounds_remain) {
    std::vector<Attempt*> some = unfinished();
    // The device is idle meanwhile, so the host takes only enough to bring the next rows.
    if (rounds_remain) some.resize(std::min<size_t>(some.size(), 4 * run_.session().host_threads()));
    const size_t end = rounds_remain && !some.empty()
                           ? static_cast<size_t>(some.back() - attempts_.data()) + 1
                           : attempts_.size();
    run_.within({share_before(next_), std::min(share_before(end), 0.999)},
                [&] { advance(some, Reach::quick); });
  }

  void begin_all() {
    constexpr size_t kLeastSample = 8;
    constexpr size_t kLargestSample = 256;
    const std::vector<Attempt*> all = unfinished();
    ASSERT(all.size() == attempts_.size());
    const size_t sampled = std::min(all.size() / 8, kLargestSample);
    if (sampled >= kLeastSample) {
      advance(std::span(all).first(sampled), Reach::first);
      AttemptCrew crew(crew_threads(), Reach::first, memory_);
      crew.lend(std::span(all).subspan(sampled));
      prepare_for_rounds(run_.session(), std::span(attempts_).first(sampled).subspan(next_),
                         all.size() / sampled, memory_);
    }
    advance(unfinished(), Reach::first);
  }

  // The device's lanes mostly wait, so one core in sixteen is enough for them.
  [[nodiscard]] uint64_t crew_threads() const {
    return run_.session().host_threads() - run_.session().host_threads() / 16;
  }

  // True if it pauses while a device still has rounds to take.
  bool share_a_device() {
    if (!std::exchange(has_begun_all_, true)) begin_all();
    AttemptCrew crew(crew_threads(), Reach::quick, memory_);
    // If no row has come for so long, the next number may need the host, so the rounds pause.
    for (Stopwatch since_last_row; since_last_row.seconds() < 2 * kRoundSeconds;) {
      const std::optional<RoundPlan> plan =
          plan_round(run_.session(), std::span(attempts_).subspan(next_), memory_, crew.memory_each());
      if (!plan) return false;
      std::optional<Factoring>& shown = run_.session().last_run.factoring;
      if (!attempts_[next_].is_away) shown = attempts_[next_].begun().report();
      crew.lend(plan->for_host);
      const std::vector<Attempt*> split = take_round(*plan);
      crew.recall();
      shown.reset();
      const size_t delivered = next_;
      advance(split, Reach::first);
      if (next_ != delivered) since_last_row = {};
    }
    return true;
  }

  // Returns those that it has split.
  std::vector<Attempt*> take_round(const RoundPlan& plan) {
    std::vector<Integer> rests;
    for (Attempt* attempt : plan.attempts) rests.push_back(attempt->begun().rest_for_curves()->value);
    const CurveRound round(std::move(rests), plan.curves, rounds_++);
    std::vector<Attempt*> split;
    PartReceiver<uint64_t> consumer([&](const PartOf<uint64_t>& part) {
      uint64_t index = part.range.first;
      for (const Integer& divisor : round.divisors_in(part)) {
        Attempt* const attempt = plan.attempts[index++];
        attempt->begun().take_outcome(plan.curves, divisor);
        if (divisor != 1) split.push_back(attempt);
      }
    });
    const Way way{Algorithm::test, curves_cost(round.bits(), plan.curves, plan.attempts.size())};
    const Stopwatch stopwatch;
    run_.execute(round, consumer,
                 {.route_for = routes_by_share(run_.session(), round, way),
                  .title = "curves",
                  .verify_chunks = false});
    const double seconds_each = stopwatch.seconds() / static_cast<double>(plan.attempts.size());
    for (Attempt* attempt : plan.attempts) attempt->seconds_left -= seconds_each;
    return split;
  }

  Run& run_;
  const std::function<void(const Factoring&)>& receive_;
  uint64_t memory_;
  std::vector<Attempt> attempts_;
  size_t next_ = 0;  ///< To be delivered.
  uint64_t rounds_ = 0;
  bool has_begun_all_ = false;
};

}  // namespace

void factor_big_numbers(Run& run, std::span<const Integer> numbers, double most_seconds,
                        const std::function<void(const Factoring&)>& receive) {
  run.note(Algorithm::test, {.host = true});
  BigNumbers(run, numbers, most_seconds, receive).factor_all();
}

}  // namespace gpuprimes

#include "questions/random_matches.hpp"

#include <random>

#include "plan/planner.hpp"
#include "questions/downwards.hpp"
#include "questions/remote_task.hpp"
#include "questions/wheel_choice.hpp"
#include "questions/wheel_searches.hpp"
#include "wheel/random_task.hpp"

namespace gpuprimes {
namespace {

// A range with fewer may have none at all, and too few classes to choose from. All its matches are found.
constexpr double kFewMatches = 64;
// The estimate for consecutive primes knows nothing of the numbers between them, so it can be far too high.
constexpr double kFewConsecutiveMatches = 1e9;
constexpr size_t kMembersPerBlock = 4096;

wheel::Dice::Key key_from(std::optional<uint64_t> seed) {
  if (seed) return {*seed, 0, 0, 0};
  std::random_device system;
  wheel::Dice::Key key(wheel::Dice::kKeyWords);
  for (uint64_t& word : key) word = std::uniform_int_distribution<uint64_t>()(system);
  return key;
}

class Delivery {
 public:
  Delivery(Run& run, const Constellation& constellation, const Receiver<Integer>& receive)
      : run_(run), constellation_(constellation), receive_(receive) {}

  void add(const Integer& start, uint64_t pattern) {
    require_state(pattern < constellation_.patterns.size());
    for (const LinearForm form : constellation_.patterns[pattern]) members_.push_back(member_at(form, start));
    largest_ = std::max(largest_, constellation_.largest_member(start));
    if (members_.size() >= kMembersPerBlock) flush();
  }
  void flush() {
    if (members_.empty()) return;
    run_.rely_on_primes_to(largest_);
    receive_(members_);
    members_.clear();
  }

 private:
  Run& run_;
  const Constellation& constellation_;
  const Receiver<Integer>& receive_;
  std::vector<Integer> members_;
  Integer largest_;
};

struct Drawn {
  struct Rival {
    u128 place = 0;
    uint64_t pattern = 0;
    void fields(auto& words) { words(place, pattern); }
  };

  uint64_t found = 0;
  std::vector<Rival> rivals{};  ///< The matches of an attempt that is not finished.
  void fields(auto& words) { words(found, rivals); }
};

class DrawConsumer final : public ConsumerOf<wheel::Match, Drawn> {
 public:
  DrawConsumer(const wheel::RandomSearch& search, uint64_t count, Delivery& delivery)
      : search_(search), count_(count), delivery_(delivery) {}
  [[nodiscard]] std::optional<Quota> quota() const override { return Quota{state_.found, count_}; }

 private:
  bool take(const PartOf<wheel::Match>& part) override {
    for (const wheel::Match& match : part.payload.items) {
      const u128 place = from_public(match.index);
      require_result(place >> search_.shift >= part.range.first && place >> search_.shift <= part.range.last,
                     part.range, "has a match out of place");
      finish_attempt_before(place);
      state_.rivals.push_back({place, match.pattern});
    }
    finish_attempt_before((u128{part.range.last} + 1) << search_.shift);
    delivery_.flush();
    return state_.found < count_;
  }
  [[nodiscard]] bool fits(const Drawn& saved) const override {
    // An attempt of one start is never saved half done, so it leaves no rivals.
    return saved.found == count_ ||
           (saved.found < count_ && (!search_.draws_singly() || saved.rivals.empty()));
  }

  void finish_attempt_before(u128 place) {
    if (state_.rivals.empty() || state_.found == count_) return;
    const u128 attempt = state_.rivals.front().place >> search_.length_bits;
    if (attempt == place >> search_.length_bits) return;
    wheel::Dice dice(search_.key, attempt, wheel::Dice::Use::choice_among_matches);
    const Drawn::Rival& chosen = state_.rivals[dice.word_below(state_.rivals.size())];
    delivery_.add(search_.start_at(chosen.place), chosen.pattern);
    ++state_.found;
    state_.rivals.clear();
  }

  const wheel::RandomSearch& search_;
  uint64_t count_;
  Delivery& delivery_;
};

struct AllMatches {
  bool finished = false;
  std::vector<WheelListed> matches{};
  void fields(auto& words) { words(finished, matches); }
};

// They are found one at a time, so that a checkpoint holds them all.
uint64_t draw_from_few(Run& run, const Matches& matches, uint64_t count, const wheel::Dice::Key& key,
                       Delivery& delivery) {
  AllMatches all;
  run.repeat("few", all, [&](AllMatches& state) {
    Matches rest = matches;
    if (!state.matches.empty()) rest.range.first = state.matches.back().last_start + 1;
    if (state.finished || rest.range.first > rest.range.last) return false;
    const WheelListed next = list_by_wheel(run, rest, 1, {});
    state.finished = next.found == 0;
    if (!state.finished) state.matches.push_back(next);
    return true;
  });
  if (all.matches.empty()) return 0;
  for (uint64_t drawn = 0; drawn < count; ++drawn) {
    const WheelListed& match = all.matches[wheel::Dice(key, drawn).word_below(all.matches.size())];
    delivery.add(match.last_start, match.last_pattern);
    if (drawn % 1024 == 0)
      run.report_waiting("", {}, static_cast<double>(drawn) / static_cast<double>(count));
  }
  delivery.flush();
  return count;
}

Route route_for_draws(Session& session, const wheel::RandomSearch& search, uint64_t wanted) {
  if (!search.suits_devices()) return {{.host = true}, Algorithm::test};
  const Constellation& constellation = search.constellation;
  const MatchOdds odds(constellation);
  const Starts upper{search.first + constellation.modulus * search.count, u128{1} << search.length_bits};
  const wheel::Search typical{.constellation = constellation, .starts = upper, .lists = true};
  const double attempts = static_cast<double>(wanted) / odds.expected(upper);
  const Cost cost = [&](const Machine& machine) {
    return search.draws_singly() ? single_starts_seconds(machine, typical, odds, attempts)
                                 : attempts_seconds(machine, typical, odds, attempts);
  };
  Route route =
      route_for_tests(session, bits_of(search.largest_member()), {Algorithm::wheel, remembered(cost)});
  // The positions have no end, so the share that is done says nothing about a machine's speed.
  route.placement.estimate.reset();
  return route;
}

}  // namespace

uint64_t draw_matches(Run& run, const Matches& matches, uint64_t count, std::optional<uint64_t> seed,
                      const Receiver<Integer>& receive) {
  warn_that_it_takes_the_wheel(run.session(), matches);
  const Constellation constellation = matches.constellation();
  const IntegerRange& range = matches.range;
  const Integer largest = constellation.bound_on_members(range.first, range.last);
  require_within_limits(matches.proves, constellation.is_finite() ? 0 : largest);
  const wheel::Dice::Key key = run.decide("key", [&] { return key_from(seed); });
  require_state(key.size() == wheel::Dice::kKeyWords);
  Delivery delivery(run, constellation, receive);
  const Starts starts = constellation.starts_within(range.first, range.last);
  if (count == 0) return 0;
  if (starts.count != kMax128) {
    const double expected = MatchOdds(constellation).expected(starts);
    if (expected < kFewMatches) return draw_from_few(run, matches, count, key, delivery);
    // Draws would never end if there were no match.
    const auto find_one = [&] {
      return list_downwards(run, matches, 1, [](std::span<const Integer> /*members*/) {});
    };
    if (matches.consecutive && expected < kFewConsecutiveMatches && run.within("any", {0, 0}, find_one) == 0)
      return 0;
  }

  const wheel::RandomSearch search = wheel::RandomSearch::of(
      constellation, starts.first,
      (range.last - constellation.reach - starts.first) / constellation.modulus + 1, key);
  DrawConsumer consumer(search, count, delivery);
  // A resumed run may have delivered them all before.
  run.rely_on_primes_to(largest);
  run.execute(*wheel::make_task(search), consumer,
              {.stage = "draws",
               .route_for =
                   [&](Range /*rest*/) {
                     return route_for_draws(run.session(), search, count - consumer.quota()->found);
                   },
               .task_for_peers = to_words(RemoteTask(search))});
  return count;
}

}  // namespace gpuprimes

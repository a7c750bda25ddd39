// Searches go upwards, so this lists one window after another into memory, each below the one before, and
// delivers it backwards. A checkpoint holds only whole windows, which is why they take about a second at
// most.
#include "questions/downwards.hpp"

#include "plan/costs.hpp"
#include "plan/planner.hpp"
#include "questions/lists.hpp"
#include "questions/wheel_stages.hpp"

namespace gpuprimes {
namespace {

constexpr double kWindowSeconds = 1;
constexpr double kMostGrowth = 16;
constexpr double kMostWordsInWindow = 0x1p21;

struct Descent {
  u128 passed = 0;  ///< Starts, from the last.
  uint64_t found = 0;
  void fields(auto& words) { words(passed, found); }
};

// Reverses the matches, but not their members, and keeps so many.
void turn_round(std::vector<Integer>& numbers, size_t members, uint64_t most) {
  std::ranges::reverse(numbers);
  numbers.resize(std::min<uint64_t>(numbers.size() / members, most) * members);
  for (size_t first = 0; first < numbers.size(); first += members)
    std::ranges::reverse(std::span(numbers).subspan(first, members));
}

}  // namespace

uint64_t list_downwards(Run& run, const Matches& matches, uint64_t limit, const Receiver<Integer>& receive) {
  const Constellation constellation = matches.constellation();
  const Starts starts = constellation.last_starts_within(matches.range.first, matches.range.last);
  if (starts.count == 0 || limit == 0) return 0;
  const MatchOdds odds(constellation);
  const wheel::Search whole{.constellation = constellation, .starts = starts, .lists = true};
  const Integer largest = whole.largest_member();
  require_within_limits(matches.proves, largest);
  const auto starts_for = [&](double count, u128 left) {
    return count / odds.match_share(bits_of(constellation.start_at(starts, left - 1)));
  };

  const Starts needed = constellation.skip(
      starts, starts.count - count_near(starts_for(static_cast<double>(limit), starts.count), starts.count));
  if (!matches.is_every_prime() || is_big(largest))
    expect_work(run.session(), remembered([&](const Machine& machine) {
                  return wheel_seconds(machine, whole, odds, needed);
                }));

  const double most_matches =
      kMostWordsInWindow / static_cast<double>(constellation.members() * (largest.words() + 1));
  double affordable = std::ldexp(kMostGrowth, static_cast<int>(wheel::best_shift(whole, odds)));
  Descent descent;
  std::vector<Integer> found;
  run.repeat("windows", descent, [&](Descent& state) {
    require_state(state.passed <= starts.count && state.found <= limit);
    if (state.found == limit || state.passed == starts.count) return false;
    const u128 left = starts.count - state.passed;
    const double wanted = std::min(static_cast<double>(limit - state.found), most_matches);
    const u128 count = count_near(std::min(affordable, starts_for(wanted, left)), left);
    const Starts window{constellation.start_at(starts, left - count), count};

    const double share = std::max(static_cast<double>(state.found) / static_cast<double>(limit),
                                  static_cast<double>(state.passed) / static_cast<double>(starts.count));
    const Stopwatch stopwatch;
    const double startup_before = run.session().startup_so_far().startup();
    found.clear();
    run.draft(share, state.found, [&] {
      list_integers(run, matches.starting_at(window), kNoLimit, [&](std::span<const Integer> more) {
        found.insert(found.end(), more.begin(), more.end());
      });
    });
    const double seconds = stopwatch.seconds() - (run.session().startup_so_far().startup() - startup_before);
    affordable =
        static_cast<double>(count) * std::clamp(kWindowSeconds / std::max(seconds, 1e-6), 0.5, kMostGrowth);

    turn_round(found, constellation.members(), limit - state.found);
    run.rely_on_primes_to(largest);
    if (!found.empty()) receive(found);
    state = {state.passed + count, state.found + found.size() / constellation.members()};
    return true;
  });
  run.rely_on_primes_to(descent.found != 0 ? largest : 0);
  return descent.found;
}

}  // namespace gpuprimes

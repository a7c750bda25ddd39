#include "questions/wheel_stages.hpp"

#include "big_tests/shape.hpp"
#include "opencl/limbs.hpp"
#include "plan/planner.hpp"
#include "questions/remote_task.hpp"
#include "questions/table_plan.hpp"
#include "wheel/search_task.hpp"

namespace gpuprimes {
namespace {

// Years on a GPU, for the rarest patterns.
constexpr double kMostCandidates = 0x1p70;
// Each try at a shorter opening takes a plan.
constexpr uint64_t kOpeningSteps = 256;
// An opening adds little to so long a wait.
constexpr double kLongWaitSeconds = 0.3;

// The members of a stage all suit one tester.
Integer bound_of_stage(const Integer& member) {
  for (const u128 bound :
       {u128{kMax64}, opencl::largest_with_limbs(3), opencl::largest_with_limbs(4), kMax128}) {
    if (member <= bound) return bound;
  }
  return std::min(member << 16, largest_number());
}

wheel::Search search_of(const Matches& matches) {
  const Constellation constellation = matches.constellation();
  return {constellation, constellation.starts_within(matches.range.first, matches.range.last)};
}

// The first results must wait neither for a GPU nor for a long block. However rare matches are, one may lie
// at the very start.
std::optional<Range> opening_of(const Outlook& outlook, Range first_results,
                                const std::function<Cost(Range)>& cost_of) {
  const double seconds = cost_of(first_results)(outlook.opening_machine);
  if (seconds < kUnnoticedSeconds)
    return outlook.start_seconds != 0 ? std::optional(first_results) : std::nullopt;
  if (seconds < kLongWaitSeconds && outlook.start_seconds == 0) return std::nullopt;
  for (uint64_t count = width(first_results) / kOpeningSteps; count != 0; count /= kOpeningSteps) {
    const Range opening = prefix(first_results, count);
    if (cost_of(opening)(outlook.opening_machine) < kUnnoticedSeconds / 4) return opening;
  }
  return std::nullopt;
}

}  // namespace

wheel::Search tally_search(const Session& session, const Matches& matches, const Table& table) {
  wheel::Search search = search_of(matches);
  // The sum is the checksum that verification compares.
  search.with_sums = table.sums || session.options().verify;
  search.every = table.every;
  search.classes = std::max<uint64_t>(table.modulus, 1);
  return search;
}

wheel::Search list_search(const Matches& matches, uint64_t limit) {
  wheel::Search search = search_of(matches);
  search.lists = true;
  search.limit = limit;
  return search;
}

WheelStages::WheelStages(Run& run, const Matches& matches, wheel::Search whole)
    : run_(run), whole_(std::move(whole)), constellation_(whole_.constellation), odds_(constellation_) {
  if (whole_.limit == kNoLimit) {
    require_argument(
        !is_too_wide_to_scan(matches.range) ||
            static_cast<double>(whole_.starts.count) * wheel::candidate_share(odds_) <= kMostCandidates,
        "above 2^64 a range can be at most 2^64 wide, unless the filter leaves under 2^70 "
        "candidates in it; choose a shorter range");
    if (whole_.starts.count != 0) require_within_limits(matches.proves, whole_.largest_member());
  }
  whole_.shift = run.decide("wheel-shift", [&] { return wheel::best_shift(whole_, odds_); });
  require_state(whole_.shift <= wheel::Search::kMostShift);
  if (whole_.starts.count == 0) run.note(Algorithm::wheel, run.session().place());
}

void WheelStages::expect_whole() const {
  if (whole_.starts.count == 0) return;
  expect_work(run_.session(),
              [&](const Machine& machine) { return wheel_seconds(machine, whole_, odds_, whole_.starts); });
}

std::optional<wheel::Search> WheelStages::next_stage(const RowProgress& progress) const {
  const u128 done = constellation_.count_below(whole_.starts, progress.next);
  if (progress.finished || done == whole_.starts.count) return std::nullopt;
  wheel::Search stage = whole_;
  stage.starts = constellation_.skip(whole_.starts, done);
  stage.starts.count = std::min(stage.starts.count, u128{wheel::Search::kMostPositions} << stage.shift);
  const Integer largest_at_start = constellation_.largest_member(stage.starts.first);
  require_within_limits(constellation_.proves, largest_at_start);
  stage.starts = constellation_.with_members_within(stage.starts, bound_of_stage(largest_at_start));
  return stage;
}

void WheelStages::execute(const wheel::Search& stage, Consumer& consumer, RowProgress& progress,
                          bool finds_matches) {
  const Integer last = constellation_.last_of(stage.starts);
  const ProgressTracker::Scope scope = enter_piece(
      run_, {stage.starts.first, last}, {whole_.starts.first, constellation_.last_of(whole_.starts)},
      run_.progress().found_before());
  const auto expect = [&](const Integer& number) {
    return Expectation{
        odds_.expected({whole_.starts.first, constellation_.count_below(whole_.starts, number)}),
        odds_.expected(whole_.starts)};
  };
  run_.execute(*wheel::make_task(stage), consumer,
               {.stage = "search",
                .route_for = [&](Range rest) { return route_for(stage, rest); },
                .task_for_peers = to_words(RemoteTask(stage)),
                .origin = stage.starts.first,
                .stride = constellation_.modulus << stage.shift,
                .expect = finds_matches ? expect : std::function<Expectation(const Integer&)>()});
  progress.finished = last == constellation_.last_of(whole_.starts);
  progress.next = last + 1;
}

// A list that its limit will end is planned up to where that probably is, and then for ever more.
Route WheelStages::route_for(const wheel::Search& stage, Range rest) const {
  Session& session = run_.session();
  const auto cost_of = [&](Range positions) {
    return remembered([&, positions](const Machine& machine) {
      return wheel_seconds(machine, stage, odds_, stage.starts_of(positions));
    });
  };
  const uint64_t expected_last = low_half((stage.expected_count(odds_) - 1) >> stage.shift);
  const Range part =
      prefix(rest, rest.first <= expected_last ? expected_last - rest.first + 1 : 3 * rest.first);
  const Cost cost = cost_of(part);
  const double bits = bits_of(stage.largest_member());
  const bool suits_devices = bits < big_tests::kMostDeviceBits;
  if (stage.lists && rest.first == 0 && suits_devices) {
    const Range first_results = prefix(part, low_half(stage.opening(odds_) >> stage.shift) + 1);
    if (const std::optional<Range> opening = opening_of(outlook_for(session, cost), first_results, cost_of))
      return {session.place(), Algorithm::wheel, opening, true};
  }
  if (!session.chooses_freely() && suits_devices) return {session.place(), Algorithm::wheel, part};
  Route route = route_for_tests(session, bits, Way{Algorithm::wheel, cost});
  route.positions = part;
  return route;
}

}  // namespace gpuprimes

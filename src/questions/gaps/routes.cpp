#include "questions/gaps/routes.hpp"

#include "gap_jumps/jump_task.hpp"
#include "math/arithmetic/roots.hpp"
#include "questions/gaps/big_gaps.hpp"
#include "questions/remote_task.hpp"

namespace gpuprimes {
namespace {

Way way_of_jumps(const GapJumps& jumps) {
  return {Algorithm::test, [jumps](const Machine& machine) {
            return jumping_seconds(machine, jumps) +
                   (jumps.knows_pseudoprimes ? pseudoprime_seconds(machine, {jumps.range, jumps.frame}) : 0);
          }};
}

GapRoute cheapest_route(Session& session, const Scan& scan, uint64_t smallest) {
  return static_cast<GapRoute>(choose_way(session, ways_to_find_gaps(session, scan, smallest)));
}

}  // namespace

bool has_pseudoprime_search(const Matches& primes, u128 first, uint64_t width) {
  return wide_square_root(saturating_u128(numbers_of(stretch_from(first, primes, width)).last)) >
         kPseudoprimeDepth;
}

std::vector<Way> ways_to_find_gaps(const Session& session, const Scan& scan, uint64_t smallest) {
  // So few gaps cost nothing to write, as in a histogram.
  const auto by_scans = [&]() -> Cost {
    return [scans = ways_to_scan(session, scan.selection, GapHistogram{}.demands(), scan.range)](
               const Machine& machine) { return least_seconds(scans, machine); };
  };
  const Cost scanning = has_big_numbers(scan) ? cost_of_all_gaps(scan) : by_scans();
  std::vector<Way> ways{{Algorithm::sieve, scanning}};
  const Algorithm asked = session.options().algorithm;
  GapJumps jumps{scan.range, scan.selection.frame, smallest};
  // So short a range is probably meant to confirm a gap, and the host's threads cannot share a jump.
  if (jumps.is_big() && width(scan.range) / 2 < smallest) return ways;
  // Where jumps often fail they never win.
  if ((asked != Algorithm::automatic && asked != Algorithm::test) || !jumps.is_sound() ||
      jumps.failure_rate(8) > 0.01)
    return ways;
  ways.push_back(way_of_jumps(jumps));
  jumps.knows_pseudoprimes = true;
  if (jumps.is_sound()) ways.push_back(way_of_jumps(jumps));
  return ways;
}

Cost cost_of_gaps(const Session& session, const Scan& scan, uint64_t smallest) {
  return [ways = ways_to_find_gaps(session, scan, smallest)](const Machine& machine) {
    return least_seconds(ways, machine);
  };
}

Cost cost_of_growing_stretches(const Session& session, const IntegerRange& range,
                               const SmallestIn& smallest_in) {
  std::vector<Cost> costs;
  for (Integer first = range.first; first < range.last && first - range.first < kLongestStretch;) {
    const Scan stretch = stretch_from(first, {.range = range}, grown_stretch(first - range.first));
    costs.push_back(cost_of_gaps(session, stretch, smallest_in(stretch)));
    first = numbers_of(stretch).last;
  }
  return [costs](const Machine& machine) {
    double seconds = 0;
    for (const Cost& cost : costs) seconds += cost(machine);
    return seconds;
  };
}

bool is_best_scanned(Session& session, const IntegerRange& range, uint64_t smallest) {
  // The upper half is most of the work, and is high enough for the tests.
  const Range upper{std::max(range.first.word(0), range.last.word(0) / 2), range.last.word(0)};
  return range.last <= kMax64 && cheapest_route(session, {upper}, smallest) == GapRoute::scan;
}

void ask_stretch(Run& run, const Scan& scan, uint64_t smallest, Consumer& consumer) {
  Session& session = run.session();
  const GapRoute route = run.decide("route", [&] { return cheapest_route(session, scan, smallest); });
  if (has_big_numbers(scan)) require_algorithm_for(session, kMax128);
  if (route == GapRoute::scan && has_big_numbers(scan))
    return find_gaps_by_wheel(run, scan, smallest, consumer);
  if (route == GapRoute::scan) return plan_and_execute(run, GapList{scan, smallest}, consumer);

  GapJumps jumps{scan.range, scan.selection.frame, smallest, route == GapRoute::jumps_after_pseudoprimes};
  require_state(jumps.is_sound());
  const Cost both = way_of_jumps(jumps).seconds;
  expect_work(session, both);
  const PseudoprimeSearch search{jumps.range, jumps.frame};
  double share_of_search = 0;
  if (const std::unique_ptr<Task> task = jumps.knows_pseudoprimes ? make_pseudoprime_task(search) : nullptr) {
    const Cost searching = [&](const Machine& machine) { return pseudoprime_seconds(machine, search); };
    const Machine machine = outlook_for(session, both).machine;
    share_of_search = searching(machine) / both(machine);
    PseudoprimeConsumer pseudoprimes(search);
    run.execute(*task, pseudoprimes,
                {.stage = "pseudoprimes",
                 .route_for = routes_by_share(session, *task, {Algorithm::test, searching}),
                 .task_for_peers = to_words(RemoteTask(search)),
                 .title = "pseudoprimes",
                 .portion = {0, share_of_search}});
    jumps.pseudoprimes = pseudoprimes.found();
  }
  const std::unique_ptr<Task> task = make_jump_task(jumps);
  const Cost jumping = [&](const Machine& machine) { return jumping_seconds(machine, jumps); };
  run.execute(*task, consumer,
              {.stage = "jumps",
               .route_for = routes_by_share(session, *task, {Algorithm::test, jumping},
                                            jumps.frame.bits(jumps.range.last)),
               .task_for_peers = to_words(RemoteTask(jumps)),
               .portion = {share_of_search, 1},
               .origin = jumps.frame.origin});
}

}  // namespace gpuprimes

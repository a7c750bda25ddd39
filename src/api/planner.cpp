#include "api/planner.hpp"

#include <fmt/format.h>

namespace gpuprimes {
namespace {

// Openings may add this much to a question that runs to its end, or this share of its time if that is more.
constexpr double kFreeSeconds = 5e-4;
constexpr double kOpeningShare = 0.015;
constexpr uint64_t kOpeningGrowth = 7;
constexpr double kFirstMatches = 32;
// Beyond this, computing while the consumer runs gains more than a thread costs.
constexpr double kBriefSeconds = 0.005;

const Way& cheapest(std::span<const Way> ways, Machine machine) {
  return *std::ranges::min_element(ways, {}, [&](const Way& way) { return way.seconds(machine); });
}

Estimate estimate_of(const Session& session, std::span<const Way> ways, const std::string& work) {
  const double repeats = session.options().verify ? 2 : 1;
  return {repeats * least_seconds(ways, Machine::host), repeats * least_seconds(ways, Machine::gpu),
          fmt::format("{} by {}", work, to_string(cheapest(ways, Machine::gpu).algorithm))};
}

std::string kind_of_scan(const Selection& selection, const Demands& demands, Range starts) {
  return fmt::format("{} {} members{} below 1e{}", demands.streams ? "listing" : "adding up",
                     selection.members(), selection.modulus != 1 ? " in a class" : "",
                     divide_up(fmt::to_string(selection.frame.number(starts.last)).size(), 3) * 3);
}

// A scan that its consumer will end is planned up to where it probably does, and then for ever more.
Range expected_part(const Scan& scan, Range rest) {
  if (rest.first <= scan.expected_last) return {rest.first, std::min(rest.last, scan.expected_last)};
  return prefix(rest, saturating_multiply(width({scan.range.first, rest.first}), 3));
}

// The fastest route for a whole range can take seconds to its first result. So a few short stretches come
// before it, each several times as wide as all before, by whatever is fastest for so few numbers.
std::optional<Route> plan_opening(Session& session, const Scan& scan, const Demands& demands, Range starts,
                                  std::span<const Way> ways) {
  // An opening must not wait for a GPU that "auto" has yet to start.
  const bool automatic = session.device_is_automatic() && !session.has_launch_options();
  const Placement placement = automatic ? Placement{.host = true} : session.place();
  const Machine machine = machine_of(placement);
  const bool starts_gpu = automatic && session.is_worth_a_gpu(estimate_of(session, ways, ""));
  const bool may_have_gpu = starts_gpu && !session.lacks_gpu();

  const auto seconds_on = [&](Machine where) {
    return scan_seconds(cheapest(ways, where).algorithm, where, scan.selection, demands, starts,
                        session.host_threads());
  };
  const Seconds whole = seconds_on(may_have_gpu ? Machine::gpu : machine);
  const double start_up = may_have_gpu ? session.gpu_start_seconds() : 0;
  const double wait = start_up + whole.until_first_result;
  if (wait < kUnnoticedSeconds) return std::nullopt;

  const uint64_t done = starts.first - scan.range.first;
  const Range opening =
      prefix(starts, std::max(saturating_multiply(done, kOpeningGrowth),
                              saturating_cast(kFirstMatches * scan.selection.spacing(starts.first))));
  const std::vector<Way> short_ways = ways_to_scan(session, scan.selection, demands, opening);
  const double seconds = least_seconds(short_ways, machine);
  if (seconds < wait / 2 && seconds < std::max(kFreeSeconds, kOpeningShare * (start_up + whole.total)))
    return Route{.placement = placement,
                 .algorithm = cheapest(short_ways, machine).algorithm,
                 .positions = opening,
                 .opening = true};
  // Whether there is a GPU is known only once it has been looked for. Without one, the wait is another.
  if (may_have_gpu) session.inventory();
  return may_have_gpu && session.lacks_gpu() ? plan_opening(session, scan, demands, starts, ways)
                                             : std::nullopt;
}

}  // namespace

Machine machine_of(const Placement& placement) {
  if (placement.devices.empty()) return Machine::host;
  return placement.has_gpu() ? Machine::gpu : Machine::cpu_device;
}

double least_seconds(std::span<const Way> ways, Machine machine) {
  return cheapest(ways, machine).seconds(machine);
}

Route choose_route(Session& session, std::span<const Way> ways, const std::string& work) {
  const Estimate estimate = estimate_of(session, ways, work);
  const Placement placement = session.place(estimate);
  return {.placement = placement,
          .algorithm = cheapest(ways, machine_of(placement)).algorithm,
          .host_algorithm = cheapest(ways, Machine::host).algorithm,
          .brief = estimate.host_seconds < kBriefSeconds};
}

void require_algorithm_for(const Session& session, u128 last) {
  const Algorithm asked = session.options().algorithm;
  require_argument(asked != Algorithm::trial || last <= kMax64,
                   "trial division ends at 2^64; use another algorithm");
  require_argument(
      asked != Algorithm::sieve || last < kFirstUnsieved,
      "the sieve alone ends at 2^78, where it needs 21 billion primes; use the algorithm test or auto");
}

std::vector<Way> ways_to_scan(const Session& session, const Selection& selection, const Demands& demands,
                              Range starts) {
  const Algorithm asked = session.options().algorithm;
  const u128 last = selection.frame.number(starts.last) + selection.reach();
  require_algorithm_for(session, std::max(last, selection.frame.is_wide() ? kMax64 + u128{1} : 0));
  std::vector<Way> ways;
  for (const Algorithm algorithm : {Algorithm::sieve, Algorithm::test, Algorithm::trial}) {
    if (asked != algorithm && is_scanning(asked)) continue;
    if (algorithm == Algorithm::trial && selection.frame.is_wide()) continue;
    // A scan looks a little beyond its starts.
    if (algorithm == Algorithm::sieve && last >= kFirstUnsieved - kMax32 && asked != algorithm) continue;
    const bool sieves_twice = algorithm == Algorithm::sieve && session.options().verify;
    const auto seconds = [=, threads = session.host_threads()](Machine machine) {
      const double first = scan_seconds(algorithm, machine, selection, demands, starts, threads).total;
      // Like every way's, these are the seconds of one pass.
      return sieves_twice && machine == Machine::host
                 ? (first + plain_sieve_seconds(selection.frame, starts, threads)) / 2
                 : first;
    };
    ways.push_back({algorithm, seconds});
  }
  return ways;
}

Route plan_scan(Session& session, const Scan& scan, const Demands& demands, Range rest) {
  const Range starts = expected_part(scan, rest);
  const std::vector<Way> ways = ways_to_scan(session, scan.selection, demands, starts);
  if (demands.streams) {
    if (const std::optional<Route> opening = plan_opening(session, scan, demands, starts, ways))
      return *opening;
  }
  Route route = choose_route(session, ways, kind_of_scan(scan.selection, demands, starts));
  route.positions = starts;
  return route;
}

}  // namespace gpuprimes

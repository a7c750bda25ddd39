#include "api/prime_counting.hpp"

#include <cmath>

#include <fmt/format.h>

#include "api/planner.hpp"
#include "api/remote_task.hpp"
#include "api/scans.hpp"
#include "core/wording.hpp"
#include "math/estimates.hpp"
#include "summatory/prime_count.hpp"

namespace gpuprimes {
namespace {

// Fewer primes than this are listed faster than a count is set up.
constexpr uint64_t kFewestToCount = 100'000;

constexpr const char* kCounting = "counting";

Way gourdon_way(const Session& session, Range range) {
  return {Algorithm::gourdon, [range, threads = session.host_threads()](Machine machine) {
            return gourdon_seconds(machine, range.last, threads) +
                   (range.first > 2 ? gourdon_seconds(machine, range.first, threads) : 0);
          }};
}

bool prefers_gourdon(Session& session, Range range) {
  const Algorithm asked = session.options().algorithm;
  if (range.last < gourdon::kSmallestX) return false;
  if (asked != Algorithm::automatic) return asked == Algorithm::gourdon;
  std::vector<Way> ways = ways_to_scan(session, {}, tally_of(session, {range}, {}).demands(), range);
  ways.push_back(gourdon_way(session, range));
  return choose_route(session, ways, kCounting).algorithm == Algorithm::gourdon;
}

struct Split {
  uint64_t y = 0;
  uint64_t z = 0;
  void fields(auto& words) { words(y, z); }
};

}  // namespace

uint64_t count_by_gourdon(Run& run, uint64_t x) {
  Session& session = run.session();
  const Placement placement =
      choose_route(session, std::array{gourdon_way(session, {0, x})}, kCounting).placement;
  const Split split = run.decide([&] {
    uint64_t memory = kMax64;
    for (const opencl::Device* device : placement.devices)
      memory = std::min(memory, session.memory_budget(*device));
    const gourdon::Parameters best = gourdon::Parameters::choose(x, memory);
    return Split{best.y, best.z};
  });
  const gourdon::Parameters parameters(x, split.y, split.z);

  const uint64_t count = count_with_parameters(run, parameters, placement);
  if (!run.decide([&] { return session.options().verify; })) return count;
  const uint64_t again = count_with_parameters(run, parameters.alternative(), placement, ", verifying");
  if (again == count) return count;
  throw WrongResult(fmt::format(
      "verification failed: two counts of the primes up to {} gave {} and {}; run {} on each device", x,
      count, again, wording.selftest));
}

uint64_t count_with_parameters(Run& run, const gourdon::Parameters& parameters, Placement placement,
                               const std::string& suffix) {
  const auto route_for = [&](Range /*rest*/) {
    run.session().renew(placement);
    return Route{placement, Algorithm::gourdon};
  };
  const auto run_stage = [&](std::string_view letters, const gourdon::Term& term, gourdon::LeafSum& sum) {
    const std::string name = std::string(letters) + suffix;
    run.execute(term, sum,
                {.route_for = route_for,
                 .task_for_peers = to_words(RemoteTask(term.name())),
                 .name = name,
                 .verify_chunks = false});
  };
  // Stages on the host take all its threads, so with a limit on those nothing may run beside them.
  const bool overlap = !placement.host || run.session().options().threads == 0;
  const uint64_t count = gourdon::count_primes(parameters, run.session().host_threads(), overlap, run_stage);
  if (is_possible_prime_count({0, parameters.x}, count)) return count;
  throw WrongResult(device_failure(fmt::format("there cannot be {} primes up to {}, so a device has failed",
                                               count, parameters.x))
                        .what());
}

uint64_t count_primes(Run& run, Range range) {
  const bool by_gourdon = run.decide([&] { return prefers_gourdon(run.session(), range); });
  const Algorithm asked = run.session().options().algorithm;
  if (asked != Algorithm::automatic && by_gourdon != prefers_gourdon(run.session(), range)) {
    run.session().warn(
        "the checkpoint was begun with another algorithm, which continues; remove it to change that");
  }
  if (!by_gourdon) return count_matches(run, {range});
  require_state(range.last >= gourdon::kSmallestX);
  const uint64_t through_last = count_by_gourdon(run, range.last);
  if (range.first <= 2) return through_last;
  const uint64_t count = through_last - count_primes(run, {0, range.first - 1});
  if (is_possible_prime_count(range, count)) return count;
  throw WrongResult(fmt::format("the counts up to the two ends of the range contradict each other; run {}",
                                wording.selftest));
}

std::optional<uint64_t> find_nth_prime(Run& run, uint64_t n, uint64_t after) {
  // Nothing follows 2^64 - 1, which is composite, so it may stand in for its own successor.
  const auto above = [](uint64_t position) { return Range{saturating_add(position, 1), kMax64}; };
  const double estimate = estimate_nth_prime(riemann_r(static_cast<double>(after)) + static_cast<double>(n));
  if (estimate > 0x1p64 && n >= kFewestToCount && !is_possible_prime_count(above(after), n)) {
    run.note(Algorithm::gourdon, run.session().place());
    return std::nullopt;
  }

  // Count up to the estimate, step back to before the prime if that passed it, and list the rest.
  const bool counts_first = n >= kFewestToCount || run.session().options().algorithm == Algorithm::gourdon;
  uint64_t position =
      run.decide([&] { return counts_first ? std::max(saturating_cast(estimate), after) : after; });
  uint64_t counted = position > after ? count_primes(run, {after + 1, position}) : 0;
  while (counted >= n) {
    const uint64_t back = run.decide([&] {
      const double excess = static_cast<double>(counted - n + 1);
      return std::min(saturating_cast((excess + 4 * std::sqrt(excess)) * prime_spacing(position)),
                      position - after);
    });
    const uint64_t passed = count_matches(run, {{position - back + 1, position}});
    position -= back;
    if (passed > counted || (position == after && passed != counted)) {
      throw WrongResult(
          fmt::format("two counts of the same primes contradict each other; run {}", wording.selftest));
    }
    counted -= passed;
  }

  const Listed listed = ask_list(run, NumberList{{above(position)}}, n - counted,
                                 [](std::span<const uint64_t> /*primes*/, uint64_t /*earlier*/) {});
  if (listed.found < n - counted) return std::nullopt;
  return listed.last_start;
}

}  // namespace gpuprimes

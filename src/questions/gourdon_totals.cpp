#include "questions/gourdon_totals.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"
#include "gourdon/lane_memory.hpp"
#include "gourdon/prime_count.hpp"
#include "questions/remote_task.hpp"
#include "runtime/host_memory.hpp"

namespace gpuprimes {
namespace {

using gourdon::Parameters;
using gourdon::TableRoom;
using gourdon::Weight;

struct Split {
  uint64_t y = 0;
  uint64_t z = 0;
  void fields(auto& words) { words(y, z); }
};

// Half is left to the lanes.
TableRoom room_on(const Session& session, const opencl::Device& device) {
  return {session.memory_budget(device) / 2, device.found().largest_allocation};
}

// The host always builds the tables, and needs room for a lane besides if it works on the terms.
uint64_t host_lane_bytes(const Placement& placement, u128 x, const Weight& weight) {
  return placement.host ? gourdon::host_thread_bytes(x, weight) : 0;
}

TableRoom least_room(const Session& session, const Placement& placement, u128 x, const Weight& weight) {
  TableRoom least{HostMemory(session.options()).for_tables(host_lane_bytes(placement, x, weight))};
  for (const opencl::Device* device : placement.devices) {
    const TableRoom room = room_on(session, *device);
    least = {std::min(least.bytes, room.bytes), std::min(least.largest_array, room.largest_array)};
  }
  return least;
}

void require_room(const Session& session, const Placement& placement, const Parameters& parameters) {
  const TableRoom needed = parameters.table_room();
  const auto needs = [&](std::string_view place, uint64_t bytes) {
    return fmt::format("Gourdon's algorithm up to {} needs {} MiB of memory on {}", parameters.x,
                       divide_up(bytes, kMiB), place);
  };
  for (const opencl::Device* device : placement.devices) {
    if (parameters.fits(room_on(session, *device))) continue;
    throw Error(
        ErrorKind::invalid_argument,
        fmt::format("{}, {} of them in one piece, and may use {} and {}; raise {}, or choose another {}",
                    needs(device->label(), 2 * needed.bytes), divide_up(needed.largest_array, kMiB),
                    session.memory_budget(*device) / kMiB, device->found().largest_allocation / kMiB,
                    wording.max_memory, wording.device));
  }
  const HostMemory host(session.options());
  const uint64_t lane = host_lane_bytes(placement, parameters.x, parameters.weight);
  if (needed.bytes <= host.for_tables(lane)) return;
  const uint64_t bytes = needed.bytes + std::max(needed.bytes, host.is_capped() ? lane : 2 * lane);
  throw Error(ErrorKind::invalid_argument,
              fmt::format("{}, and may use {}; {}", needs("the host", bytes), host.in_all() / kMiB,
                          host.is_capped() ? fmt::format("raise {}", wording.max_memory)
                                           : "use a machine with more, or give each process more of it"));
}

}  // namespace

void require_gourdon_reaches(const Session& session, const Placement& placement, u128 x,
                             const Weight& weight) {
  require_argument(
      x <= largest_x(weight),
      fmt::format("Gourdon's algorithm {} up to 1e{}; beyond that choose a short range",
                  weight.is_plain() ? "counts" : "sums and classifies primes", largest_exponent(weight)));
  require_room(session, placement,
               Parameters::choose(x, weight, false, least_room(session, placement, x, weight)));
}

std::vector<Sum192> weigh_primes(Run& run, u128 x, const Weight& weight) {
  Session& session = run.session();
  const Way only{Algorithm::gourdon,
                 [&](const Machine& machine) { return gourdon_seconds(machine, x, weight); }};
  const Placement placement = choose_route(session, only).placement;
  require_gourdon_reaches(session, placement, x, weight);
  const Split split = run.decide("y-z", [&] {
    const Parameters best =
        Parameters::choose(x, weight, placement.has_gpu(), least_room(session, placement, x, weight));
    return Split{best.y, best.z};
  });
  const Parameters parameters(x, split.y, split.z, weight);
  require_room(session, placement, parameters);
  if (session.options().verify) require_room(session, placement, parameters.alternative());

  const double halfway = session.options().verify ? 0.5 : 1;
  const auto weigh = [&](const Parameters& chosen, Portion portion, const std::string& suffix) {
    return run.within(portion, [&] { return weigh_with_parameters(run, chosen, placement, suffix); });
  };
  std::vector<Sum192> totals = weigh(parameters, {0, halfway}, "");
  if (!run.decide("verifies", [&] { return session.options().verify; })) return totals;
  const std::vector<Sum192> again = run.within("again", {}, [&] {
    return weigh(parameters.alternative(), {halfway, 1}, ", verifying");
  });
  if (again == totals) return totals;
  const std::string what = weight.is_plain() ? fmt::format("counts of the primes up to {} gave {} and {}", x,
                                                           totals[0].low, again[0].low)
                                             : fmt::format("totals over the primes up to {} differ", x);
  throw WrongResult(
      fmt::format("verification failed: two {}; run {} on each device", what, wording.selftest));
}

std::vector<Sum192> weigh_with_parameters(Run& run, const Parameters& parameters, const Placement& placement,
                                          const std::string& suffix) {
  const auto run_term = [&](std::string_view letters, Portion portion, const gourdon::Term& term,
                            Consumer& consumer) {
    const std::string title = std::string(letters) + suffix;
    std::string stage(letters);
    std::erase(stage, ' ');
    const auto seconds = [&](const Machine& machine) {
      return (portion.to - portion.from) * gourdon_seconds(machine, parameters.x, parameters.weight);
    };
    // "auto" may move a term to a GPU only if that has room for the tables.
    const auto route_for = [&](Range rest) {
      Route route = routes_by_share(run.session(), term, {Algorithm::gourdon, seconds})(rest);
      if (route.placement.automatic &&
          !parameters.fits(least_room(run.session(), route.placement, parameters.x, parameters.weight))) {
        run.session().warn(
            "the GPU is left out, since this count began with tables that are too large for it");
        route.placement = {.host = true, .peers = route.placement.peers};
      }
      return route;
    };
    run.execute(term, consumer,
                {.stage = stage,
                 .route_for = route_for,
                 .task_for_peers = to_words(RemoteTask(term.name())),
                 .title = title,
                 .verify_chunks = false,
                 .portion = portion});
  };
  const auto wait = [&](std::string_view name, Portion portion, double share) {
    run.report_waiting(std::string(name) + suffix, portion, share);
  };
  // Stages on the host take all its threads, so with a limit on those nothing may run beside them.
  // The same goes for its memory.
  const uint64_t thread_bytes = placement.host ? gourdon::host_thread_bytes(parameters.x, parameters.weight)
                                               : gourdon::kTableThreadBytes;
  const uint64_t most_threads = std::max<uint64_t>(
      HostMemory(run.session().options()).for_lanes(parameters.table_room().bytes) / thread_bytes, 1);
  const uint64_t threads = std::min(
      placement.host ? run.session().host_threads() : threads_beside_lanes(run.session().host_threads()),
      most_threads);
  const bool overlap =
      !placement.host || (run.session().options().threads == 0 && 2 * threads <= most_threads);
  return total_with(std::make_shared<gourdon::SharedTables>(parameters, threads), threads, overlap,
                    {run_term, wait});
}

}  // namespace gpuprimes

// Which algorithm and which device. Every choice is the cheapest by api/costs.hpp that the options allow.
#pragma once

#include "api/costs.hpp"
#include "runtime/run.hpp"

namespace gpuprimes {

/// Nobody notices a shorter wait for the first result.
inline constexpr double kUnnoticedSeconds = 0.02;

/// One way of doing some work. A new route joins the list of its kind of work with its cost.
struct Way {
  Algorithm algorithm;
  std::function<double(Machine)> seconds;
};

/// The cheapest way on the machine that the options name, or with "auto" on any. `work` names its kind.
Route choose_route(Session& session, std::span<const Way> ways, const std::string& work);

Machine machine_of(const Placement& placement);

/// Whether the options leave Gourdon's algorithm among the ways.
inline bool allows_gourdon(const Session& session) {
  return session.options().algorithm == Algorithm::automatic ||
         session.options().algorithm == Algorithm::gourdon;
}

inline bool is_scanning(Algorithm algorithm) {
  return algorithm == Algorithm::sieve || algorithm == Algorithm::test || algorithm == Algorithm::trial;
}

/// Refuses an algorithm that the options name, if it cannot find the primes up to `last`.
void require_algorithm_for(const Session& session, u128 last);

/// The ways to find the matches that start in `starts`. Options::algorithm leaves just one, if it is
/// one of them.
std::vector<Way> ways_to_scan(const Session& session, const Selection& selection, const Demands& demands,
                              Range starts);

/// The least that any of them takes.
double least_seconds(std::span<const Way> ways, Machine machine);

/// The route for the next of a scan's positions, which are `rest`.
Route plan_scan(Session& session, const Scan& scan, const Demands& demands, Range rest);

}  // namespace gpuprimes

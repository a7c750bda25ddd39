#include "api/wheel_choice.hpp"

#include <fmt/format.h>

#include "api/planner.hpp"
#include "api/table_plan.hpp"
#include "api/wheel_stages.hpp"
#include "search/wheel/device_blocks.hpp"

namespace gpuprimes {
namespace {

// Planning a search would be a noticeable part of less than this.
constexpr double kLeastWorthPlanning = 0.003;
// The wheel's estimates are the more hopeful ones.
constexpr double kLeadNeeded = 1.4;

// Empty if only the costs can tell.
std::optional<bool> given_choice(Run& run, const WideMatches& matches) {
  const Options& options = run.session().options();
  if (!matches.can_be_scanned()) {
    warn_that_it_takes_the_wheel(run.session());
    return true;
  }
  WheelMark mark;
  if (const std::optional<Words> saved = run.saved_ahead()) return from_words(*saved, mark);
  if (options.algorithm != Algorithm::automatic) return options.algorithm == Algorithm::wheel;
  if (matches.is_every_prime() || !wheel::fits_in(options.local_memory)) return false;
  return std::nullopt;
}

bool is_cheaper(Session& session, const wheel::Search& search,
                const std::function<double(Machine)>& other_seconds) {
  const double other_on_host = other_seconds(Machine::host);
  if (other_on_host < kLeastWorthPlanning) return false;
  const MatchOdds odds(search.constellation);
  const auto seconds = [&](Machine machine) {
    return kLeadNeeded * wheel_seconds(machine, search, odds, search.starts, session.host_threads());
  };
  if (!session.device_is_automatic() || session.has_launch_options()) {
    const Machine machine = machine_of(session.place());
    return seconds(machine) < other_seconds(machine);
  }
  // A list's first results must not wait for the look for a GPU, unless the choice depends on that.
  const double on_host = seconds(Machine::host);
  const bool wins_on_host = on_host < other_on_host;
  if (!session.is_worth_a_gpu({std::min(on_host, other_on_host)})) return wins_on_host;
  const double on_gpu = seconds(Machine::gpu);
  const double other_on_gpu = other_seconds(Machine::gpu);
  if (wins_on_host == (on_gpu < other_on_gpu) ||
      !session.is_worth_a_gpu({std::min(on_host, other_on_host), std::min(on_gpu, other_on_gpu)}))
    return wins_on_host;
  session.inventory();
  return session.lacks_gpu() == wins_on_host;
}

}  // namespace

void warn_that_it_takes_the_wheel(Session& session) {
  const Algorithm asked = session.options().algorithm;
  if (is_scanning(asked))
    session.warn(
        fmt::format("the algorithm {} cannot answer this question, so wheel does", to_string(asked)));
}

bool tabulates_by_wheel(Run& run, const WideMatches& matches, const WideTable& table) {
  if (const std::optional<bool> choice = given_choice(run, matches)) return *choice;
  Session& session = run.session();
  const wheel::Search search = tally_search(session, matches, table);
  const std::optional<WantedTotals> wanted = WantedTotals::of(matches, table);
  const Numbers128 range = matches.range;
  // Beyond the reach of Gourdon's algorithm it is better to hear so than to wait for years.
  if (is_too_wide_to_scan(range)) return !wanted;
  const u128 every = from_public(table.every);
  const u128 multiples = every != 0 ? (range.last - range.first) / every : 0;
  const double points = static_cast<double>(multiples) * 0.7 + (range.first > range.last / 8 ? 2 : 1);
  return search.starts.count != 0 && is_cheaper(session, search, [&](Machine machine) {
           const double scanning = seconds_to_scan(session, matches, range, machine, &table);
           return wanted ? std::min(scanning,
                                    points * wanted->seconds(machine, range.last, session.host_threads()))
                         : scanning;
         });
}

bool lists_by_wheel(Run& run, const WideMatches& matches, uint64_t limit) {
  if (const std::optional<bool> choice = given_choice(run, matches)) return *choice;
  wheel::Search search = list_search(matches, limit);
  if (is_too_wide_to_scan(matches.range) && (limit == kNoLimit || search.constellation.is_finite()))
    return true;
  if (search.starts.count == 0) return false;
  if (limit != kNoLimit) search.starts.count = search.expected_count(MatchOdds(search.constellation));
  const Numbers128 numbers{matches.range.first,
                           search.constellation.last_of(search.starts) + matches.reach()};
  return is_cheaper(run.session(), search, [&](Machine machine) {
    return seconds_to_scan(run.session(), matches, numbers, machine, nullptr);
  });
}

}  // namespace gpuprimes

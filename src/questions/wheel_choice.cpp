#include "questions/wheel_choice.hpp"

#include <fmt/format.h>

#include "plan/planner.hpp"
#include "questions/table_plan.hpp"
#include "questions/wheel_stages.hpp"
#include "scan/host_scan.hpp"
#include "wheel/device_blocks.hpp"

namespace gpuprimes {
namespace {

// Planning a search would be a noticeable part of less than this.
constexpr double kLeastWorthPlanning = 0.003;
// The wheel's estimates are the more hopeful ones.
constexpr double kLeadNeeded = 1.4;

// Empty if only the costs can tell.
std::optional<bool> given_choice(Session& session, const Matches& matches) {
  const Options& options = session.options();
  if (!matches.can_be_scanned()) return true;
  // A device's scan passes over every number, where the wheel search tests only those of the class.
  if (options.algorithm == Algorithm::test && matches.modulus >= kSparseModulus &&
      wheel::fits_in(options.local_memory) && !session.place().devices.empty())
    return std::nullopt;
  if (options.algorithm != Algorithm::automatic) return options.algorithm == Algorithm::wheel;
  if (matches.is_every_prime() || !wheel::fits_in(options.local_memory)) return false;
  return std::nullopt;
}

bool is_cheaper(Session& session, const wheel::Search& search, const Cost& other_seconds) {
  const Outlook outlook = outlook_for(session, other_seconds);
  if (other_seconds(outlook.machine) < kLeastWorthPlanning) return false;
  const MatchOdds odds(search.constellation);
  const auto seconds = [&](const Machine& machine) {
    return kLeadNeeded * wheel_seconds(machine, search, odds, search.starts);
  };
  const std::array ways = {Way{Algorithm::sieve, other_seconds}, Way{Algorithm::wheel, remembered(seconds)}};
  return ways[choose_way(session, ways)].algorithm == Algorithm::wheel;
}

bool suits_table(Session& session, const Matches& matches, const Table& table) {
  if (const std::optional<bool> choice = given_choice(session, matches)) return *choice;
  const wheel::Search search = tally_search(session, matches, table);
  const std::optional<WantedTotals> wanted = WantedTotals::of(matches, table);
  const Numbers range = matches.scanned();
  // Beyond the reach of Gourdon's algorithm it is better to hear so than to wait for years.
  if (is_too_wide_to_scan(matches.range)) return !wanted;
  const u128 every = saturating_u128(table.every);
  const u128 multiples = every != 0 ? (range.last - range.first) / every : 0;
  const double points = static_cast<double>(multiples) * 0.7 + (range.first > range.last / 8 ? 2 : 1);
  return search.starts.count != 0 && is_cheaper(session, search, [&](const Machine& machine) {
           const double scanning = seconds_to_scan(session, matches, range, machine, &table);
           return wanted && allows_gourdon(session)
                      ? std::min(scanning, points * wanted->seconds(machine, range.last))
                      : scanning;
         });
}

bool suits_list(Session& session, const Matches& matches, uint64_t limit) {
  if (const std::optional<bool> choice = given_choice(session, matches)) return *choice;
  wheel::Search search = list_search(matches, limit);
  if (is_too_wide_to_scan(matches.range) && (limit == kNoLimit || search.constellation.is_finite()))
    return true;
  if (search.starts.count == 0) return false;
  if (limit != kNoLimit) search.starts.count = search.expected_count(MatchOdds(search.constellation));
  const Numbers numbers{matches.scanned().first,
                        saturating_u128(search.constellation.last_of(search.starts) + matches.reach())};
  return is_cheaper(session, search, [&](const Machine& machine) {
    return seconds_to_scan(session, matches, numbers, machine, nullptr);
  });
}

bool decide_on_wheel(Run& run, const Matches& matches, const std::function<bool()>& suits) {
  if (!matches.can_be_scanned()) warn_that_it_takes_the_wheel(run.session(), matches);
  const SearchRoute route =
      run.decide("route", [&] { return suits() ? SearchRoute::wheel : SearchRoute::others; });
  require_state(route == SearchRoute::wheel || matches.can_be_scanned());
  return route == SearchRoute::wheel;
}

}  // namespace

void warn_that_it_takes_the_wheel(Session& session, const Matches& matches) {
  const Algorithm asked = session.options().algorithm;
  // There the wheel search is mostly that test.
  if (matches.reaches_big() && is_big(matches.range.last)) return require_algorithm_for(session, kMax128);
  if (is_scanning(asked))
    session.warn(
        fmt::format("the algorithm {} cannot answer this question, so wheel does", to_string(asked)));
}

bool tabulates_by_wheel(Run& run, const Matches& matches, const Table& table) {
  return decide_on_wheel(run, matches, [&] { return suits_table(run.session(), matches, table); });
}

bool lists_by_wheel(Run& run, const Matches& matches, uint64_t limit) {
  return decide_on_wheel(run, matches, [&] { return suits_list(run.session(), matches, limit); });
}

}  // namespace gpuprimes

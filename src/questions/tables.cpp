#include "questions/tables.hpp"

#include <fmt/format.h>

#include "gourdon/parameters.hpp"
#include "plan/planner.hpp"
#include "questions/job.hpp"
#include "questions/point_totals.hpp"
#include "questions/remote_task.hpp"
#include "questions/table_plan.hpp"
#include "questions/wheel_choice.hpp"
#include "questions/wheel_searches.hpp"
#include "scan/tally.h"

namespace gpuprimes {
namespace {

class PointByPoint {
 public:
  PointByPoint(Run& run, const Matches& matches, const Table& table, const TablePlan& plan,
               const ReceiveRows& receive)
      : run_(run),
        matches_(matches),
        table_(table),
        plan_(plan),
        rows_(table, receive, run.session().host_threads()) {}

  TableState run() {
    TableState whole = empty_table(matches_.range.first, classes());
    run_.repeat("points", whole, [&](TableState& state) { return take_next_piece(state); });
    rows_.report_to_end(matches_.range.last, whole);
    return whole;
  }

 private:
  [[nodiscard]] uint64_t classes() const { return std::max<uint64_t>(table_.modulus, 1); }

  bool take_next_piece(TableState& state) {
    require_state(state.totals.counts.size() == classes());
    std::optional<Numbers> piece =
        state.progress.finished ? std::nullopt : matches_.piece_from(state.progress.next);
    if (!piece) return false;
    const u128 before_first_end = std::max<u128>(piece->first + matches_.reach(), 1) - 1;
    const Numbers to_point{piece->first, plan_.piece_from(before_first_end + 1).last};
    const PointRoute route = run_.decide("route", [&] {
      // A resumed piece has delivered these rows already.
      rows_.report_through(before_first_end, state);
      rows_.flush();
      return plan_.route_for(to_point);
    });
    state.reported = std::max<Integer>(state.reported, before_first_end);
    const Algorithm asked = run_.session().options().algorithm;
    if (asked != Algorithm::automatic && is_by_gourdon(route) != is_by_gourdon(plan_.route_for(to_point))) {
      run_.session().warn(
          "the checkpoint was begun with another algorithm, which continues; remove it to change that");
    }

    if (route == PointRoute::gourdon_on) {
      count_side_by_side(to_point, state);
      return true;
    }

    // One scan serves many points if its frame's origin can be one. Other points each end a scan.
    const uint64_t longest_step = piece->last <= kMax64 ? kMax64 : Frame::kLargestPeriod;
    const uint64_t step = table_.every <= longest_step ? table_.every.to_word() : 0;
    if (route == PointRoute::gourdon) piece = to_point;
    if (route == PointRoute::scan_to_point || step == 0) piece->last = std::min(piece->last, to_point.last);
    run_.within(plan_.portion_of(*piece), [&] {
      if (route == PointRoute::gourdon) return count_through(*piece, state);
      scan_through(*piece, step, state);
    });
    state.progress.pass(*piece, matches_);
    rows_.report_through(piece->last, state);
    rows_.flush();
    return true;
  }

  void scan_through(Numbers piece, uint64_t step, TableState& state) {
    run_.progress().begin_piece(piece.first);
    const Scan scan = matches_.scan_of(piece, std::max<uint64_t>(step, 1));
    const Tally tally = tally_of(run_.session(), scan, table_, step);
    TableConsumer consumer(tally, rows_, std::move(state));
    ask(run_, tally, consumer);
    state = std::move(consumer).state();
    state.searched_through = piece.last;
  }

  [[nodiscard]] const WantedTotals& wanted() const {
    require_state(plan_.wanted().has_value());
    return plan_.wanted().value();
  }

  // Returns the share of the work that this takes, if `later_seconds` of one core follow.
  double count_below(TableState& state, double later_seconds) {
    const u128 first = matches_.scanned().first;
    double turn = 0;
    // No prime lies below 2, and a device would have to build its sieve to find that out.
    if (first <= 2) {
      state.below.counts.resize(classes());
    } else if (state.below.counts.empty()) {
      run_.progress().forget_position();
      turn = wanted().seconds({}, first) / (wanted().seconds({}, first) + later_seconds);
      state.below = run_.within("below", {0, turn},
                                [&] { return wanted().by_any_way(run_, first - 1, plan_.machine()); });
    }
    require_state(state.below.counts.size() == classes());
    run_.progress().forget_position();
    return turn;
  }

  void count_through(Numbers piece, TableState& state) {
    const double turn = count_below(state, wanted().seconds({}, piece.last));
    take_totals(matches_, piece,
                run_.within({turn, 1}, [&] { return wanted().by_gourdon(run_, piece.last); }), state);
  }

  void count_side_by_side(Numbers first_piece, TableState& state) {
    const gourdon::Points points{
        first_piece.last, saturating_u128(table_.every),
        run_.decide("count", [&] { return std::max<uint64_t>(plan_.points_side_by_side(first_piece), 1); }),
        wanted().weights()};
    require_state(points.is_sound() && points.at(points.count - 1) <= matches_.range.last);
    const Cost cost = [&](const Machine& machine) {
      return static_cast<double>(points.count) * wanted().seconds(machine, points.at(points.count / 2));
    };
    run_.within(plan_.portion_of({first_piece.first, points.at(points.count - 1)}), [&] {
      const double turn = count_below(state, cost({}));
      const std::unique_ptr<Task> task = make_task(points);
      PointConsumer consumer(matches_, wanted(), points, rows_, state);
      run_.execute(*task, consumer,
                   {.stage = "totals",
                    .route_for = routes_by_share(run_.session(), *task, {Algorithm::gourdon, cost}),
                    .task_for_peers = to_words(RemoteTask(points)),
                    .portion = {turn, 1}});
      state = consumer.state();
    });
  }

  Run& run_;
  const Matches& matches_;
  const Table& table_;
  const TablePlan& plan_;
  TableRows rows_;
};

}  // namespace

void check_table(const Session& session, const Matches& matches, const Table& table) {
  require_argument(!table.sums || !matches.has_groups(),
                   "sums are of single primes, not of tuplets or patterns");
  require_argument(!table.sums || table.modulus == 0,
                   "sums are not split by residue class; name one class with a residue");
  require_argument(table.modulus == 0 || matches.modulus == 1,
                   "ask for one residue class or for a table of all, not both");
  if (table.modulus > MOST_CLASSES) {
    throw Error(
        ErrorKind::invalid_argument,
        fmt::format(
            "a table of residue classes needs a modulus of at most {}; with a residue any modulus works",
            MOST_CLASSES));
  }
  require_argument(checked_size(table.powers) != 1, "the base of the powers must be at least 2");
  require_argument(checked_size(table.every) == 0 || table.powers == 0,
                   "ask for rows at multiples or at powers, not both");
  if (matches.has_groups()) refuse_gourdon(session);
  if (session.options().algorithm == Algorithm::gourdon &&
      !gourdon::takes_modulus(std::max<Integer>(table.modulus, matches.modulus))) {
    throw Error(ErrorKind::invalid_argument,
                fmt::format("Gourdon's algorithm takes a modulus with at most {} residues that are coprime "
                            "to it; use another algorithm",
                            gourdon::kMostClasses));
  }
}

u128 tabulate(Run& run, const Matches& matches, const Table& table, const ReceiveRows& receive) {
  // Which rows Gourdon's algorithm made exact is known only at the end.
  const auto relying = [&]<typename Row>(const Receiver<Row>& receiver) -> Receiver<Row> {
    if (!receiver) return {};
    return [&](std::span<const Row> rows) {
      run.rely_on_primes_to(matches.largest_member_through(rows.back().x));
      receiver(rows);
    };
  };
  const ReceiveRows pass_on{relying(receive.any), relying(receive.in_words)};
  const auto by_points = [&] {
    if (!allows_gourdon(run.session()) || !WantedTotals::of(matches, table))
      require_scannable(run.session(), matches.range);
    const TablePlan plan(run.session(), matches, table);
    return PointByPoint(run, matches, table, plan, pass_on).run();
  };
  const TableState end =
      tabulates_by_wheel(run, matches, table) ? tabulate_by_wheel(run, matches, table, pass_on) : by_points();
  run.rely_on_primes_to(end.progress.found != 0 ? std::min(end.searched_through,
                                                           matches.largest_member_through(matches.range.last))
                                                : 0);
  return end.progress.found;
}

u128 count_quietly(Run& run, const Matches& matches) {
  return tabulate(run, matches, {}, {[](std::span<const TableRowOf<Integer>> /*rows*/) {}});
}

}  // namespace gpuprimes

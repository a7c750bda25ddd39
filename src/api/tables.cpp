#include "api/tables.hpp"

#include <fmt/format.h>

#include "api/planner.hpp"
#include "api/prime_counting.hpp"
#include "core/wording.hpp"
#include "math/estimates.hpp"

namespace gpuprimes {
namespace {

/// How far a table has come, point by point. Its words are more than those of a plain count's TallyState.
struct Reached {
  bool finished = false;
  uint64_t next = 0;        ///< The first number that no row covers.
  uint64_t below = kMax64;  ///< The primes below the range, once Gourdon's algorithm has needed them.
  TallyState totals{};

  void fields(auto& words) { words(finished, next, below, totals); }
};

class PointByPoint {
 public:
  /// The first point from a number on, if the range had no end.
  using PointFrom = std::function<uint64_t(uint64_t)>;

  PointByPoint(Run& run, const Scan& scan, const Table& table, PointFrom point_from,
               const TallyConsumer::Receive& receive)
      : run_(run), scan_(scan), table_(table), point_from_(std::move(point_from)), receive_(receive) {}

  /// Opens the device that suits the whole table, though no one point of it would be worth that.
  void place() {
    const Way mixed{Algorithm::gourdon, [&](Machine machine) { return table_seconds(machine).total(); }};
    machine_ = machine_of(choose_route(run_.session(), std::array{mixed}, "counting").placement);
  }

  /// For equal steps. The points above a range's start also need the count below it.
  [[nodiscard]] bool gains_from_gourdon() const {
    const Algorithm asked = run_.session().options().algorithm;
    if (asked != Algorithm::automatic) return asked == Algorithm::gourdon;
    const double below = scan_.range.first > 2
                             ? gourdon_seconds(machine_, scan_.range.first, run_.session().host_threads())
                             : 0;
    return prefers_gourdon(prefix(scan_.range, table_.every), machine_) &&
           below + table_seconds(machine_).total() < scan_seconds(scan_.range, machine_);
  }

  uint64_t run() {
    Reached reached{.next = scan_.range.first};
    reached.totals.counts.resize(std::max<uint64_t>(table_.modulus, 1));
    const WorkCurve work = table_seconds(machine_);
    const auto enter = [&](Range piece) {
      run_.progress().begin_piece(piece.first);
      return run_.progress().within(work.portion_of(piece));
    };
    run_.repeat(reached, [&](Reached& state) {
      if (state.finished) return false;
      require_state(encloses(scan_.range, {state.next, state.next}));
      Range piece = piece_from(state.next);
      if (run_.decide([&] { return prefers_gourdon(piece, machine_); })) {
        const ProgressTracker::Scope scope = enter(piece);
        count_through(piece.last, state);
      } else {
        // With equal steps, the sieve that wins one wins all that follow.
        if (table_.every != 0 && piece.last >= gourdon::kSmallestX && width(piece) == table_.every)
          piece.last = scan_.range.last;
        const ProgressTracker::Scope scope = enter(piece);
        scan_through(piece.last, state);
      }
      state.finished = piece.last == scan_.range.last;
      state.next = piece.last + 1;
      return true;
    });
    return reached.totals.found;
  }

 private:
  [[nodiscard]] Range piece_from(uint64_t first) const {
    return {first, std::min(point_from_(first), scan_.range.last)};
  }

  [[nodiscard]] double scan_seconds(Range piece, Machine machine) const {
    const Demands demands = tally_of(run_.session(), scan_, table_).demands();
    return least_seconds(ways_to_scan(run_.session(), scan_.selection, demands, piece), machine);
  }

  // With equal steps one scan serves all the points, and is set up just once.
  [[nodiscard]] double share_of_scan(Range piece, Machine machine) const {
    if (table_.every == 0) return scan_seconds(piece, machine);
    const Range rest = prefix({piece.first, scan_.range.last},
                              std::max(saturating_multiply(table_.every, 1000), piece.first));
    return scan_seconds(rest, machine) * static_cast<double>(width(piece)) / static_cast<double>(width(rest));
  }

  [[nodiscard]] bool prefers_gourdon(Range piece, Machine machine) const {
    const Algorithm asked = run_.session().options().algorithm;
    if (!is_plain_count(scan_.selection, table_) || piece.last < gourdon::kSmallestX) return false;
    if (asked != Algorithm::automatic) return asked == Algorithm::gourdon;
    return gourdon_seconds(machine, piece.last, run_.session().host_threads()) <
           share_of_scan(piece, machine);
  }

  // Of very many points, each sample stands for those after it.
  [[nodiscard]] WorkCurve table_seconds(Machine machine) const {
    const uint64_t stride = table_.every == 0 ? 1 : width(scan_.range) / table_.every / 32 + 1;
    WorkCurve seconds(scan_.range.first);
    walk(scan_.range, [&](Range rest) {
      const Range piece = piece_from(rest.first);
      const Range covered = stride == 1 ? piece : prefix(rest, saturating_multiply(stride, table_.every));
      const Range sample = stride == 1 ? piece : prefix(rest, table_.every);
      const double each = prefers_gourdon(sample, machine)
                              ? gourdon_seconds(machine, covered.last, run_.session().host_threads())
                              : share_of_scan(sample, machine);
      seconds.add(covered.last, each * static_cast<double>(stride));
      return covered.last;
    });
    return seconds;
  }

  void count_through(uint64_t x, Reached& state) {
    require_state(is_plain_count(scan_.selection, table_) && x >= gourdon::kSmallestX);
    if (state.below == kMax64)
      state.below = scan_.range.first > 2 ? count_primes(run_, {0, scan_.range.first - 1}) : 0;
    const uint64_t count = count_by_gourdon(run_, x) - state.below;
    if (count < state.totals.found || !is_possible_prime_count({state.next, x}, count - state.totals.found)) {
      throw WrongResult(fmt::format("the counts up to two points of the table contradict each other; run {}",
                                    wording.selftest));
    }
    state.totals = {0, count, 0, {count}};
    receive_(std::array{TableRow{x, 0, {count, 0}}});
  }

  void scan_through(uint64_t x, Reached& state) {
    // A match counts where it ends.
    const uint64_t first = state.next - std::min(state.next - scan_.range.first, scan_.selection.reach());
    const Tally tally = tally_of(run_.session(), {{first, x}, scan_.selection}, table_);
    TallyConsumer consumer(tally, table_.sums, receive_);
    consumer.go_on_from(scan_.range.first, state.totals);
    ask(run_, tally, consumer);
    state.totals = consumer.finish();
  }

  Run& run_;
  const Scan& scan_;
  const Table& table_;
  PointFrom point_from_;
  const TallyConsumer::Receive& receive_;
  Machine machine_ = Machine::host;
};

}  // namespace

bool is_plain_count(const Selection& selection, const Table& table) {
  return selection.is_every_prime() && !table.sums && table.modulus == 0;
}

uint64_t tabulate_by_steps(Run& run, const Scan& scan, const Table& table,
                           const TallyConsumer::Receive& receive) {
  if (table.every == 0 || !is_plain_count(scan.selection, table)) return ask_tally(run, scan, table, receive);
  const auto multiple_from = [&](uint64_t n) {
    return saturating_multiply(divide_up(std::max<uint64_t>(n, 1), table.every), table.every);
  };
  PointByPoint points(run, scan, table, multiple_from, receive);
  points.place();
  // A checkpoint of one scan, as release 1.0 always made, starts with no choice. Its first state tells.
  const std::optional<Words> saved = run.saved_ahead();
  Reached reached;
  const bool by_points = saved ? from_words(*saved, reached) : points.gains_from_gourdon();
  return by_points ? points.run() : ask_tally(run, scan, table, receive);
}

uint64_t tabulate_by_powers(Run& run, const Scan& scan, const Table& table, uint64_t base,
                            const TallyConsumer::Receive& receive) {
  ASSERT(base >= 2 && table.every == 0);
  const auto power_from = [&](uint64_t n) {
    uint64_t power = base;
    while (power < n) power = saturating_multiply(power, base);
    return power;
  };
  PointByPoint points(run, scan, table, power_from, receive);
  points.place();
  return points.run();
}

}  // namespace gpuprimes

#include "wheel/planning.hpp"

#include <cmath>
#include <limits>

#include "math/arithmetic/roots.hpp"
#include "rates/test_costs.hpp"
#include "runtime/task.hpp"
#include "wheel/wheel.h"

namespace gpuprimes::wheel {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr uint64_t kDeepest = uint64_t{1} << SIEVING_PRIME_BITS;
// A block's sum of offsets must fit 128 bits.
constexpr double kMostStarts = 0x1p86;
constexpr double kMostCandidates = 0x1p40;
// Once a smaller share of the words has a survivor, a device reads only those.
constexpr double kSparseShare = 0.06;
// This limit keeps a unit short, and on the host within a core's cache.
constexpr uint64_t kRowsWithoutMarks = 2048;
constexpr uint64_t kFewestHostRows = 8 * kKiB;
constexpr uint64_t kMostHostRows = 128 * kKiB;

double real(u128 n) { return static_cast<double>(n); }

double primes_up_to(double x) { return x / (std::log(x) - 1.1); }
/// The sum of 1 / q over the primes between two numbers is about the difference of this at both.
double log_log(double x) { return std::log(std::log(x)); }

/// What is left to do for each start, once the primes up to some depth have struck.
struct Depth {
  uint64_t depth;
  double primes;
  double log_log;
  bool needs_tests;
  double survival;
  double candidate_nanoseconds;
};

struct Wheel {
  size_t end = 0;
  bool has_gap = false;
  double size = 1;
  double classes = 1;
};

struct Tables {
  uint64_t count;
  uint64_t dense_batches;
  double weight;   ///< The number of dense tables that would cost as much.
  uint64_t words;  ///< With all that a device needs beside them.
  const Depth& after;
};

class PlanSearch {
 public:
  PlanSearch(const Planner& planner, const Block& block)
      : planner_(planner),
        hardware_(planner.hardware),
        machine_(planner.hardware.machine),
        block_(block),
        strikes_(block.odds.strikes()),
        starts_(real(block.starts.count)),
        members_(real(block.pattern().size())),
        top_(block.largest_member()),
        bits_(bits_of(top_)),
        test_(machine_, bits_),
        root_(wide_square_root(saturating_u128(top_))),
        more_words_(is_big(top_) ? real(block.starts.first.words() + block.modulus.words()) : 0) {
    const uint64_t deepest = std::min(saturating_u64(block.least_member() - 1), hardware_.most_depth);
    for (uint64_t depth = planner.witness ? 96 : 128; depth <= deepest && depth < root_; depth *= 2)
      marked_depths_.push_back(depth_of(depth));
    if (root_ <= deepest) marked_depths_.push_back(depth_of(std::max<uint64_t>(root_, 64)));
    table_depths_.resize(strikes_.size());
  }

  Plan best() {
    best_.seconds = kNever;
    if (starts_ > kMostStarts) return best_;
    const std::vector<Wheel> all = wheels();
    // Only the largest few wheels are tried, since a much smaller one visits too many starts.
    const std::span<const Wheel> tried = std::span(all).last(std::min<size_t>(all.size(), 7));
    for (const Wheel& wheel : tried) try_tables(wheel);
    // A modulus such as a primorial leaves too few small primes for a batch of tables, or too large ones.
    if (!has_tables_) {
      for (const Wheel& wheel : tried) try_without_tables(wheel);
    }
    return best_;
  }

 private:
  [[nodiscard]] Depth depth_of(uint64_t depth) const {
    Depth result{depth,         primes_up_to(real(depth)),         log_log(real(depth)),
                 depth < root_, block_.odds.survival(real(depth)), 0};
    if (!result.needs_tests) {
      if (!block_.only_counts()) result.candidate_nanoseconds = machine_[rates::kCandidate];
      return result;
    }
    const double chance = PatternOdds::chance_of_prime(bits_, real(depth));
    const double matches = std::pow(chance, members_);
    const double first_tests = chance < 1 ? (1 - matches) / (1 - chance) : members_;
    result.candidate_nanoseconds =
        machine_[rates::kCandidate] + test_.base_two * first_tests + test_.confirmation * matches * members_;
    return result;
  }

  // Each has the prime 2 unless the modulus has it, and leaves a class some bits.
  [[nodiscard]] std::vector<Wheel> wheels() const {
    std::vector<Wheel> all;
    Wheel wheel;
    for (; wheel.end < 2 || (wheel.size * 64 <= starts_ && wheel.size < std::ldexp(1, STRIDE_BITS));
         ++wheel.end) {
      if (wheel.end != 0 || block_.modulus.word(0) % 2 == 0)
        all.push_back(planner_.witness ? with_gap(wheel) : wheel);
      if (wheel.end == strikes_.size()) break;
      wheel.size *= strikes_[wheel.end].prime;
      wheel.classes *= strikes_[wheel.end].prime - strikes_[wheel.end].classes;
    }
    return all;
  }

  [[nodiscard]] Wheel with_gap(Wheel wheel) const {
    if (wheel.end < 3) return wheel;
    const PatternOdds::Strike& left_out = strikes_[wheel.end - 2];
    return {wheel.end, true, wheel.size / left_out.prime,
            wheel.classes / (left_out.prime - left_out.classes)};
  }

  // `alive` is the share of words with a survivor. A team pays for one word what it pays for 32.
  [[nodiscard]] double weight_of_sparse_table(double alive) const {
    constexpr double kFindingItsPlace = 0.06;
    return kFindingItsPlace + machine_[rates::kLoneWord] * std::min(alive, 1 / real(hardware_.strip_rows));
  }

  void try_tables(const Wheel& wheel) {
    uint64_t words = wheel.has_gap ? strikes_[wheel.end - 2].prime + hardware_.strip_rows : 0;
    uint64_t count = wheel.has_gap ? 1 : 0;
    uint64_t dense_batches = kMax32;
    double weight = real(count);
    for (size_t next = wheel.end; next < strikes_.size(); ++next) {
      const uint32_t prime = strikes_[next].prime;
      words += prime + hardware_.strip_rows;
      const double alive = 32 * strikes_[next].survival * wheel.size / wheel.classes;
      const double own_weight = dense_batches == kMax32 ? 1 : weight_of_sparse_table(alive);
      weight += own_weight;
      if ((++count + (planner_.witness ? 1 : 0)) % TABLE_BATCH != 0) continue;
      const uint64_t all_words = words + hardware_.words_beside_tables(count);
      if (all_words > hardware_.local_words) return;
      has_tables_ = true;
      if (!table_depths_[next]) table_depths_[next] = depth_of(prime);
      if (hardware_.unit_columns != 1 && alive < kSparseShare)
        dense_batches = std::min(dense_batches, divide_up(count, TABLE_BATCH));
      const Tables tables{count, dense_batches, weight, all_words, *table_depths_[next]};
      consider(wheel, tables, tables.after, 0);
      // Skip these tables if their last prime would be cheaper to mark.
      if (prime * own_weight * machine_[rates::kTableBit] > 1.3 * members_ * machine_[rates::kColumnMark] &&
          count > TABLE_BATCH)
        continue;
      try_marks(wheel, tables);
    }
  }

  void try_without_tables(const Wheel& wheel) {
    // The estimates need this much. Every member has a larger root, so it spares no test.
    constexpr uint64_t kLeastDepth = 16;
    static_assert(kLeastDepth * kLeastDepth < Constellation::kLeastSievedMember / 2);
    const size_t first_left = wheel.has_gap ? wheel.end - 2 : wheel.end;
    const uint64_t prime =
        first_left < strikes_.size() ? strikes_[first_left].prime : PatternOdds::kExactBelow;
    const Depth after = depth_of(std::max(prime - 1, kLeastDepth));
    const Tables none{0, 0, 0, hardware_.words_beside_tables(0), after};
    consider(wheel, none, after, 0);
    try_marks(wheel, none);
  }

  void try_marks(const Wheel& wheel, const Tables& tables) {
    for (const Depth& depth : marked_depths_) {
      if (depth.depth <= tables.after.depth) continue;
      consider(wheel, tables, depth, 0);
      if (hardware_.unit_columns != 1 && depth.depth > 4 * kKiB) consider(wheel, tables, depth, SPREAD_BITS);
    }
  }

  [[nodiscard]] uint64_t most_rows(const Tables& tables, uint64_t depth) const {
    if (depth == tables.after.depth) return kRowsWithoutMarks;
    if (hardware_.unit_columns == 1) return std::clamp(depth / 8, kFewestHostRows, kMostHostRows);
    return (hardware_.local_words - tables.words) / UNIT_COLUMNS;
  }

  void consider(const Wheel& wheel, const Tables& tables, const Depth& depth, uint64_t spread_bits) {
    const double spread = real(uint64_t{1} << spread_bits);
    const double length = std::floor(starts_ / (wheel.size * spread)) + 1;
    if (length > 0x1p31 || starts_ * depth.survival > kMostCandidates) return;
    if (spread_bits != 0 && (starts_ > 0x1p61 || wheel.size * spread >= std::ldexp(1, STRIDE_BITS))) return;

    const double unit_columns = real(hardware_.unit_columns);
    const bool lists = depth.needs_tests || !block_.only_counts();
    const double candidates_per_row =
        lists ? 32 * unit_columns * depth.survival * wheel.size / wheel.classes : 0;
    const double most =
        std::min(real(most_rows(tables, depth.depth)),
                 std::floor(real(hardware_.most_candidates) / (2 * candidates_per_row + 1e-9)));
    if (most < 1) return;
    const double words = std::ceil(length / 32);
    double turns = std::ceil(words / most);
    // A device with few units would leave some of its groups idle.
    const double groups = real(hardware_.groups);
    const double units_per_turn = wheel.classes * spread / unit_columns;
    if (turns * units_per_turn < groups)
      turns = std::clamp(std::floor(groups / units_per_turn), turns, words);
    const double rows = std::ceil(words / turns);
    if (wheel.classes * (turns + 1) > 0x1p32 - 64) return;
    const double units = groups * std::ceil(turns * units_per_turn / groups);

    const double strip = real(hardware_.strip_rows);
    const double bits = 32 * rows;
    double each_column = machine_[rates::kColumn] +
                         32 * strip * std::ceil(rows / strip) *
                             (machine_[rates::kColumnBit] + tables.weight * machine_[rates::kTableBit]);
    double set_up = machine_[rates::kBlock] + 20 * std::sqrt(wheel.classes) + real(tables.words) +
                    100 * members_ * real(tables.count);
    uint64_t column_depth = 0;
    if (depth.depth != tables.after.depth) {
      column_depth = spread_bits == 0
                         ? depth.depth
                         : std::clamp(static_cast<uint64_t>(bits / 2), tables.after.depth, depth.depth);
      const bool has_large = column_depth != depth.depth;
      const double primes = has_large ? primes_up_to(real(column_depth)) : depth.primes;
      const double middle = has_large ? log_log(real(column_depth)) : depth.log_log;
      const double visits = std::max(primes - tables.after.primes, 0.0) * (members_ + 1);
      const double pairs = (depth.primes - primes) * std::ceil(members_ / 2);
      each_column += visits * machine_[rates::kColumnVisit] +
                     pairs * machine_[rates::kLargeVisit] / unit_columns +
                     bits * members_ *
                         ((middle - tables.after.log_log) * machine_[rates::kColumnMark] +
                          (depth.log_log - middle) * machine_[rates::kLargeMark]);
      set_up += visits * machine_[rates::kColumnPrime] + pairs * machine_[rates::kLargePrime] +
                more_words_ * (primes * machine_[rates::kColumnWord] + pairs * machine_[rates::kLargeWord]) +
                real(depth.depth) * machine_[rates::kListedPrime] * starts_ /
                    std::max(planner_.all_starts, starts_);
      if (visits > real(hardware_.most_depth) / 8) return;
    }

    const double testing = test_.waiting_in_search() + starts_ * depth.survival * depth.candidate_nanoseconds;
    const double seconds = kNano * (set_up + units * unit_columns * each_column + testing);
    if (seconds >= best_.seconds) return;
    best_ = {.wheel_end = wheel.end,
             .has_gap = wheel.has_gap,
             .spread_bits = spread_bits,
             .table_primes = tables.count,
             .dense_batches = tables.dense_batches,
             .column_depth = column_depth,
             .depth = column_depth != 0 ? depth.depth : 0,
             .rows = static_cast<uint64_t>(rows),
             .needs_tests = depth.needs_tests,
             .candidates_per_unit = candidates_per_row * rows,
             .candidate_nanoseconds = depth.candidate_nanoseconds,
             .seconds = seconds,
             .big_test_seconds = is_big(top_) ? kNano * testing : 0};
  }

  const Planner& planner_;
  const Hardware& hardware_;
  const Machine& machine_;
  const Block& block_;
  const std::vector<PatternOdds::Strike>& strikes_;
  double starts_;
  double members_;
  Integer top_;
  double bits_;
  TestCosts test_;
  uint64_t root_;
  double more_words_;  // of big numbers, of which each sieving prime needs the remainder
  std::vector<Depth> marked_depths_;
  std::vector<std::optional<Depth>> table_depths_;  // by the index of the last table's prime
  bool has_tables_ = false;                         // whether some wheel has room for a batch
  Plan best_;
};

}  // namespace

Hardware Hardware::host() {
  return {.machine = {}, .local_words = saturating_cast(rates::kLocalWords.host), .most_depth = kDeepest / 2};
}

Hardware Hardware::device(bool is_gpu, uint64_t local_words, uint64_t groups, uint64_t memory_budget) {
  constexpr uint64_t kOffsetBytes = sizeof(u128);
  // Half of the memory is for candidates, and an eighth each for matches, for sorting them and for primes.
  groups = std::clamp<uint64_t>(memory_budget / 2 / (4 * kKiB * kOffsetBytes), 1, groups);
  return {.machine = {is_gpu ? MachineKind::gpu : MachineKind::cpu_device},
          .unit_columns = UNIT_COLUMNS,
          .strip_rows = local_words >= 24 * kKiB ? 128U : 32U,
          .local_words = local_words,
          .groups = groups,
          .most_candidates = std::clamp(memory_budget / 2 / groups / kOffsetBytes, 2 * kKiB, 4 * kMiB),
          .most_matches = std::clamp(memory_budget / 8 / kOffsetBytes, kKiB, 2 * kMiB),
          .most_kept = std::clamp(memory_budget / 8 / kOffsetBytes, kKiB, is_gpu ? 32 * kMiB : 2 * kMiB),
          .most_depth = std::clamp(memory_budget / 16, 4 * kKiB, kDeepest)};
}

Hardware Hardware::like(const Machine& machine) {
  if (machine.is_host()) return host();
  Hardware hardware = device(machine.is_gpu(), saturating_cast(machine[rates::kLocalWords]),
                             saturating_cast(machine[rates::kComputeUnits]), kUsualLaneBytes);
  hardware.most_kept = device(machine.is_gpu(), 0, 1, kRoomyLaneBytes).most_kept;
  hardware.machine = machine;
  return hardware;
}

double Hardware::block_seconds() const { return machine.serial_seconds(rates::kLongestBlock); }

uint64_t Hardware::words_beside_tables(uint64_t tables) const {
  if (unit_columns == 1) return 0;
  return strip_rows * (UNIT_COLUMNS + 1) + divide_up(tables, TABLE_BATCH) * TABLE_BATCH / 2 * UNIT_COLUMNS;
}

Plan Planner::plan(const Block& block) const { return PlanSearch(*this, block).best(); }

u128 Planner::best_count(Block block, double seconds) const {
  const u128 all = block.starts.count;
  const auto seconds_for = [&](u128 count) {
    block.starts.count = count;
    return plan(block).seconds;
  };
  // A smaller block is less efficient, so each guess is still too large.
  u128 count = std::min(all, static_cast<u128>(kMostStarts));
  const u128 fewest = is_big(block.starts.first) ? 16 : 4 * kKiB;
  for (double taken = seconds_for(count); taken > 1.3 * seconds && count > fewest; taken = seconds_for(count))
    count = count_near(real(count) * std::max(seconds / taken, 1e-3), count);
  if (count == all) return all;

  // Blocks of whole strips waste none, so look among those of about that size.
  u128 best = count;
  double best_rate = real(count) / seconds_for(count);
  u128 strip = u128{32} * hardware.strip_rows;
  for (const PatternOdds::Strike& strike : block.odds.strikes()) {
    strip *= strike.prime;
    if (strip > std::min(2 * count, all)) break;
    // A block's length is rounded up.
    const u128 whole = std::max<u128>(count / strip, 1) * strip - strip / 8192;
    if (const double rate = count / strip < 256 ? real(whole) / seconds_for(whole) : 0; rate > best_rate) {
      best = whole;
      best_rate = rate;
    }
  }
  return best;
}

}  // namespace gpuprimes::wheel

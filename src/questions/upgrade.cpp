// Version 1 is what releases 1.0 and 1.1 saved. Its stages have an order but no names, and it does not say
// which route a question took. A question below 2^64 had another text and other stages than the same one
// asked as "wide". All the guessing that this needs is here. docs/internals/checkpoints.md describes both
// versions.
#include "questions/upgrade.hpp"

#include <fmt/format.h>

#include "questions/gaps/routes.hpp"
#include "questions/nth_prime.hpp"
#include "questions/table_plan.hpp"
#include "questions/table_rows.hpp"
#include "questions/wheel_choice.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kWheelMark = 0x6c65656877206120;

/// A count, sum or table by one scan below 2^64.
struct OldTally {
  uint64_t multiples_done = 0;
  uint64_t found = 0;
  u128 sum = 0;
  std::vector<uint64_t> counts{};

  void fields(auto& words) {
    words(multiples_done, found, sum);
    words.rest(counts);
  }
};

/// A TableState whose sums have three words.
struct OldTable {
  struct Totals {
    std::vector<u128> counts{};
    Sum192 sum{};
    void fields(auto& words) { words(counts, sum); }
  };

  RowProgress progress{};
  u128 reported = 0;
  u128 searched_through = 0;
  Totals totals{};
  Totals below{};

  void fields(auto& words) { words(progress, reported, searched_through, totals, below); }
};

std::string limit_text(const Job& job) {
  return job.limit == kNoLimit ? "" : fmt::format(" limit {}", job.limit);
}

bool is_nth_prime(const Job& job) {
  return job.kind == Job::Kind::nth_match && job.matches.is_every_prime() && job.matches.range.first != 0;
}

// As the job was written when all its numbers were below 2^64. Empty if it could not be asked so.
std::string word_text(const Job& job) {
  const std::string matches = text_of(job.matches);
  const Table& table = job.table;
  switch (job.kind) {
    case Job::Kind::table:
      return fmt::format("{} {} {} {} classes {}", table.sums ? "sum" : "tabulate", matches,
                         table.powers == 0 ? "every" : "powers",
                         to_string(std::max(table.every, table.powers)), table.modulus);
    case Job::Kind::list:
      return "list " + matches + limit_text(job);
    case Job::Kind::gaps:
      return fmt::format("gaps {} min {}{}", matches, job.least_gap.size, limit_text(job));
    case Job::Kind::record_gaps:
    case Job::Kind::gap_histogram:
      return "gaps " + matches + limit_text(job);
    default:
      return is_nth_prime(job) ? fmt::format("nth {} after {}", job.n, to_string(job.matches.range.first - 1))
                               : "";
  }
}

std::string wide_text(const Job& job) {
  const std::string matches = text_of(job.matches) + limit_text(job) + (job.matches.proves ? " proven" : "");
  switch (job.kind) {
    case Job::Kind::table:
      return fmt::format("wide {} {} every {} powers {} classes {}", job.table.sums ? "sum" : "count",
                         matches, to_string(job.table.every), to_string(job.table.powers), job.table.modulus);
    case Job::Kind::list:
      return "wide list " + matches;
    case Job::Kind::gaps:
      return fmt::format("wide gaps {} min {}", matches, job.least_gap.size);
    case Job::Kind::record_gaps:
      return "wide record gaps " + matches;
    case Job::Kind::gap_histogram:
      return "wide gap histogram " + matches;
    case Job::Kind::nth_match:
      return fmt::format("wide match {} of {}", job.n, matches);
    default:
      return "wide last match of " + matches;
  }
}

/// Walks through the old stages as the question once did. Each method names as many as there are of its own.
class Namer {
 public:
  Namer(const Job& job, Journal::Stages unnamed) : job_(job), old_(std::move(unnamed)) {}

  std::optional<Journal::Stages> named() && {
    return at_ == old_.size() ? std::optional(std::move(new_)) : std::nullopt;
  }

  void table(const std::string& scope, u128 first) {
    if (!has_more() || wheel(scope, &Namer::take_table)) return;
    add(scope + "route", SearchRoute::others);
    const std::string points = scope + "points/";
    const size_t classes = std::max<uint64_t>(job_.table.modulus, 1);
    OldTally tally;
    if (peek().size() == 1) return plain_count(points);
    if (from_words(peek(), tally) && tally.counts.size() == classes) {
      add(points + "route", PointRoute::scan_on);
      return take_tally(points + "scan", first);
    }
    TableState state;
    if (!from_words(take_table(scope + "points"), state) || state.progress.finished) return;
    if (!is(take(points + "route"), PointRoute::gourdon)) return skip(take_table(points + "scan"));
    if (first != 0 && state.below.counts.empty() && has_more()) {
      is(take(points + "below/scans"), true) ? take_tally(points + "below/scan", 0)
                                             : totals(points + "below/");
    }
    totals(points);
  }

  void list(bool is_wide) {
    if (!has_more() || wheel("", &Namer::take)) return;
    add("route", SearchRoute::others);
    if (is_wide) take("scans");
    take("scans/scan");
  }

  void gaps() {
    // One scan of the whole range has the number of gaps as its state.
    if (has_more() && peek().size() == 1) {
      add("stretches/width", kLongestScannedStretch);
      add("stretches/route", GapRoute::scan);
      return skip(take("stretches/scan"));
    }
    const Words row = take("stretches");
    const Words width = take("stretches/width");
    if (!width.empty()) stretch(row, width.front());
  }

  void record_gaps() {
    if (!has_more()) return;
    // A histogram has three words for each size, and a row of stretches five more than three for each record.
    const bool by_histogram = peek().size() % 3 == 0;
    add("by-histogram", by_histogram);
    const Words row = take(by_histogram ? "scan" : "stretches");
    if (!by_histogram && row.size() >= 3)
      stretch(row, grown_stretch(join_halves(row[1], row[2]) - job_.matches.scanned().first));
  }

  void gap_histogram(bool is_wide) {
    if (is_wide) take("stretches");
    if (has_more() && peek().size() % 3 == 0) take("stretches/scan");
  }

  void nth_prime(bool is_wide) {
    const u128 after = job_.matches.scanned().first - 1;
    u128 aim = 0;
    if (!has_more() || (is_wide && !from_words(old_[at_++].state, aim))) return;
    const bool was_in_words = aim == 0 && after < kMax64;
    if (was_in_words) {
      if (!has_more()) return;
      // Where no such prime could lie below 2^64, the count up to there came at once, and begins with a
      // choice.
      const bool counts_at_once = is_wide && job_.n >= kFewestCountedFirst && peek().front() <= 1;
      aim = counts_at_once ? kMax64 : old_[at_++].state.front();
    }
    add("by-primes", true);
    add("aim", std::max(aim, after));
    if (aim > after) table("count/", after + 1);
    for (int step = 1;
         aim > after && has_more() && peek().size() == (was_in_words ? 1 : 2) && !old_[at_].next; ++step) {
      step_back(fmt::format("back-{}/", step), was_in_words);
    }
    was_in_words ? rest_below_2_64() : rest();
  }

  void nth_match() {
    if (!has_more()) return;
    add("by-primes", false);
    take("counts");
    if (wheel_list("")) return;
    take("counts/width");
    table("counts/", 1);
  }

  void last_match() {
    take("windows");
    take("windows/width");
    wheel_list("windows/");
  }

 private:
  using Take = Words (Namer::*)(std::string name);

  [[nodiscard]] bool has_more() const { return at_ < old_.size(); }
  [[nodiscard]] const Words& peek() const { return old_[at_].state; }
  static bool is(const Words& state, auto choice) { return state == to_words(choice); }
  // The state of any row of stages begins by saying so.
  static bool is_finished(const Words& row) { return !row.empty() && row.front() != 0; }
  static void skip(const Words& /*state*/) {}

  void add(std::string name, auto choice) {
    new_.push_back({std::move(name), std::nullopt, to_words(choice)});
  }
  // Gives the stage's state, or nothing if there are no more.
  Words take(std::string name) {
    if (!has_more()) return {};
    new_.push_back(old_[at_++]);
    new_.back().name = std::move(name);
    return new_.back().state;
  }

  Words take_table(std::string name) {
    OldTable old;
    if (!has_more() || !from_words(peek(), old)) return {};
    take(std::move(name));
    return new_.back().state = to_words(TableState{old.progress,
                                                   old.reported,
                                                   old.searched_through,
                                                   {old.totals.sum.integer(), old.totals.counts},
                                                   {old.below.sum.integer(), old.below.counts}});
  }

  void take_tally(std::string name, u128 first) {
    OldTally old;
    if (!has_more() || !from_words(peek(), old)) return;
    take(std::move(name));
    TableState state = empty_table(first, 0);
    state.progress.found = old.found;
    state.reported = std::max(state.reported, job_.table.every * old.multiples_done);
    state.totals.sum = old.sum;
    state.totals.counts.assign(old.counts.begin(), old.counts.end());
    new_.back().state = to_words(state);
  }

  bool wheel_list(const std::string& scope, Take take_state = &Namer::take) {
    if (!has_more() || peek().size() != 2 || peek().front() != kWheelMark) return false;
    add(scope + "wheel-shift", old_[at_++].state.back());
    if (!is_finished((this->*take_state)(scope + "wheel"))) (this->*take_state)(scope + "wheel/search");
    return true;
  }
  bool wheel(const std::string& scope, Take take_state) {
    if (!wheel_list(scope, take_state)) return false;
    add(scope + "route", SearchRoute::wheel);
    return true;
  }

  void gourdon(const std::string& scope) {
    for (const char* name : {"y-z", "B", "A+C", "D"}) take(scope + name);
    if (!is(take(scope + "verifies"), true)) return;
    for (const char* name : {"again/B", "again/A+C", "again/D"}) take(scope + name);
  }
  void totals(const std::string& scope) {
    gourdon(scope + "count/");
    if (job_.table.sums) gourdon(scope + "sum/");
  }

  // It chose between the sieve and Gourdon's algorithm, and by that took the upper end first.
  void plain_count(const std::string& points) {
    const bool by_gourdon = is(old_[at_++].state, true);
    add(points + "route", by_gourdon ? PointRoute::gourdon : PointRoute::scan_on);
    if (!by_gourdon) return take_tally(points + "scan", job_.matches.scanned().first);
    gourdon(points + "count/");
    if (job_.matches.range.first <= 2 || !has_more()) return;
    const bool scans = is(old_[at_++].state, false);
    add(points + "below/scans", scans);
    scans ? take_tally(points + "below/scan", 0) : gourdon(points + "below/count/");
  }

  void stretch(const Words& row, uint64_t width) {
    const Words route = take("stretches/route");
    if (is(route, GapRoute::scan)) return skip(take("stretches/scan"));
    if (!is(route, GapRoute::jumps) && row.size() >= 3 &&
        has_pseudoprime_search(job_.matches, join_halves(row[1], row[2]), width))
      take("stretches/pseudoprimes");
    take("stretches/jumps");
  }

  void step_back(const std::string& scope, bool was_in_words) {
    const Words width = take(scope + "width");
    new_.back().state =
        to_words(was_in_words ? u128{width.front()} : join_halves(width.front(), width.back()));
    if (was_in_words || !is_finished(take(scope + "scans"))) take_tally(scope + "scans/scan", 0);
  }

  void rest() {
    take("rest");
    if (!has_more()) return;
    if (peek().size() != 1) add("rest/width", uint64_t{0});
    if (peek().size() == 1) {
      take("rest/width");
      take_tally("rest/count/scan", 0);
    }
    take("rest/scan");
  }

  void rest_below_2_64() {
    if (!has_more() || peek().size() != to_words(Listed{}).size()) return rest();
    const size_t before_list = new_.size();
    add("rest/width", uint64_t{0});
    take("rest/scan");
    // If the list found too few, the primes below 2^64 were counted once more, which is no longer needed.
    const size_t after_list = new_.size();
    if (has_more()) plain_count("");
    new_.resize(has_more() ? before_list : after_list);
    rest();
  }

  const Job& job_;
  Journal::Stages old_;
  size_t at_ = 0;
  Journal::Stages new_;
};

// Empty if the text is not that of this job.
std::optional<bool> is_wide_text(const Job& job, std::string_view saved) {
  if (saved == wide_text(job)) return true;
  if (is_nth_prime(job) && saved == "wide " + word_text(job) + (job.matches.proves ? " proven" : ""))
    return true;
  const Table& table = job.table;
  const bool is_one_count = job.kind == Job::Kind::table && !table.sums && table.every == 0 &&
                            table.powers == 0 && table.modulus == 0;
  if (saved == word_text(job) || (is_one_count && saved == "count " + text_of(job.matches))) return false;
  return std::nullopt;
}

}  // namespace

std::optional<Journal::Stages> upgrade_version_1(Job job, std::string_view saved_job,
                                                 Journal::Stages unnamed) {
  // A question with no upper end used to stop at 2^128, or else at 2^64.
  if (is_big(job.matches.range.first)) return std::nullopt;
  if (std::exchange(job.matches.is_open, false)) job.matches.range.last = kMax128;
  std::optional<bool> is_wide = is_wide_text(job, saved_job);
  if (!is_wide && job.matches.range.last == kMax128 &&
      (job.limit != kNoLimit || job.kind == Job::Kind::nth_match)) {
    Job shorter = job;
    shorter.matches.range.last = kMax64;
    shorter.matches.proves = job.matches.proves && !job.matches.forms.empty();
    is_wide = is_wide_text(shorter, saved_job);
  }
  if (!is_wide) return std::nullopt;

  Namer namer(job, std::move(unnamed));
  switch (job.kind) {
    case Job::Kind::table:
      namer.table("", job.matches.scanned().first);
      break;
    case Job::Kind::list:
      namer.list(*is_wide);
      break;
    case Job::Kind::gaps:
      namer.gaps();
      break;
    case Job::Kind::record_gaps:
      namer.record_gaps();
      break;
    case Job::Kind::gap_histogram:
      namer.gap_histogram(*is_wide);
      break;
    case Job::Kind::nth_match:
      saved_job.find("nth") != std::string_view::npos ? namer.nth_prime(*is_wide) : namer.nth_match();
      break;
    case Job::Kind::last_match:
      namer.last_match();
      break;
    case Job::Kind::random:
    case Job::Kind::list_downwards:
      return std::nullopt;
  }
  return std::move(namer).named();
}

}  // namespace gpuprimes

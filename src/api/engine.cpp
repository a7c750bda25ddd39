#include "gpuprimes/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/planner.hpp"
#include "api/prime_counting.hpp"
#include "api/tables.hpp"
#include "scan/listing/numbered_lines.hpp"

namespace gpuprimes {
namespace {

void refuse_gourdon(const Session& session) {
  require_argument(session.options().algorithm != Algorithm::gourdon,
                   "Gourdon's algorithm only counts primes, so it answers a plain count, its running totals "
                   "and nth; use another algorithm");
}

// Checkpoints store this text, so its wording never changes.
std::string job(std::string_view question, Range range, const Selection& selection = {}) {
  require_argument(range.first <= range.last,
                   fmt::format("the range starts at {}, above its end {}; give the smaller number first",
                               range.first, range.last));
  std::string text = fmt::format("{} {}..{}", question, range.first, range.last);
  if (selection.members() > 1) {
    for (const Pattern& pattern : selection.patterns)
      text += fmt::format(" pattern {}", fmt::join(pattern, ","));
  }
  if (selection.modulus != 1) text += fmt::format(" residue {} mod {}", selection.residue, selection.modulus);
  return text;
}

// For a question that needs the matches themselves. `work` returns how many results it found.
void answer_by_scan(Session& session, const std::string& job_text,
                    const std::function<uint64_t(Run&)>& work) {
  refuse_gourdon(session);
  Run run(session, job_text);
  run.answer([&] { return work(run); });
}

template <typename Item>
void run_listing(Session& session, const Listing<Item>& listing, uint64_t limit,
                 const typename ListConsumer<Item>::Receive& receive) {
  const Scan& scan = listing.scan;
  const std::string text =
      job("list", scan.range, scan.selection) + (limit == kNoLimit ? "" : fmt::format(" limit {}", limit));
  answer_by_scan(session, text, [&](Run& run) {
    if (limit == 0) run.note(Algorithm::sieve, session.place());
    return limit == 0 ? 0 : ask_list(run, listing, limit, receive).found;
  });
}

// `points` says where the rows are, for the job's text.
void answer_table(Session& session, Range range, const Filter& filter, const Table& table,
                  const std::string& points, const std::function<uint64_t(Run&, const Scan&)>& work) {
  const Selection selection = Selection::of(filter);
  require_argument(!table.sums || selection.members() == 1,
                   "sums are of single primes, not of tuplets or patterns");
  require_argument(!table.sums || table.modulus == 0,
                   "sums are not split by residue class; name one class with a residue");
  require_argument(table.modulus == 0 || !filter.residue_class,
                   "ask for one residue class or for a table of all, not both");
  require_argument(
      table.modulus <= MOST_CLASSES,
      fmt::format(
          "a table of residue classes needs a modulus of at most {}; with a residue any modulus works",
          MOST_CLASSES));
  if (!is_plain_count(selection, table)) refuse_gourdon(session);
  Run run(session, job(table.sums ? "sum" : "tabulate", range, selection) +
                       fmt::format(" {} classes {}", points, table.modulus));
  run.answer([&] { return work(run, {range, selection}); });
}

// No gap below 2^64 is as wide as GAP_LIMIT, so one window that wide holds the neighbour if there is one.
std::vector<uint64_t> primes_beside(Session& session, Range window, uint64_t limit) {
  std::vector<uint64_t> primes;
  const auto keep = [&](std::span<const uint64_t> more, uint64_t /*earlier*/) {
    primes.insert(primes.end(), more.begin(), more.end());
  };
  answer_by_scan(session, "", [&](Run& run) {
    return std::min<uint64_t>(ask_list(run, NumberList{{window}}, limit, keep).found, 1);
  });
  return primes;
}

}  // namespace

Engine::Engine(Options options) : session_(std::make_unique<Session>(std::move(options))) {}
Engine::~Engine() = default;
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;

const RunInfo& Engine::last_run() const { return session_->last_run; }

uint64_t Engine::count(Range range, const Filter& filter) {
  const Selection selection = Selection::of(filter);
  if (!selection.is_every_prime()) refuse_gourdon(*session_);
  Run run(*session_, job("count", range, selection));
  uint64_t count = 0;
  run.answer([&] {
    return count =
               selection.is_every_prime() ? count_primes(run, range) : count_matches(run, {range, selection});
  });
  return count;
}

Uint128 Engine::sum(Range range, const Filter& filter) {
  Uint128 total;
  tabulate(range, filter, {.sums = true}, [&](std::span<const TableRow> rows) { total = rows.back().value; });
  return total;
}

void Engine::tabulate(Range range, const Filter& filter, const Table& table,
                      const std::function<void(std::span<const TableRow>)>& receive) {
  answer_table(*session_, range, filter, table, fmt::format("every {}", table.every),
               [&](Run& run, const Scan& scan) { return tabulate_by_steps(run, scan, table, receive); });
}

void Engine::tabulate_powers(Range range, const Filter& filter, const Table& table, uint64_t base,
                             const std::function<void(std::span<const TableRow>)>& receive) {
  require_argument(base >= 2, "the base of the powers must be at least 2");
  require_argument(table.every == 0, "ask for rows at multiples or at powers, not both");
  answer_table(
      *session_, range, filter, table, fmt::format("powers {}", base),
      [&](Run& run, const Scan& scan) { return tabulate_by_powers(run, scan, table, base, receive); });
}

void Engine::list(Range range, const std::function<void(std::span<const uint64_t>)>& receive,
                  const Filter& filter, uint64_t limit) {
  run_listing(*session_, NumberList{{range, Selection::of(filter)}}, limit,
              [&](std::span<const uint64_t> members, uint64_t /*earlier*/) { receive(members); });
}

void Engine::list_text(Range range, const std::function<void(std::string_view)>& receive,
                       const Filter& filter, uint64_t limit) {
  LineLayout layout;
  layout.before_members.resize(Selection::of(filter).members(), " ");
  list_lines(range, layout, receive, filter, limit);
}

void Engine::list_lines(Range range, const LineLayout& layout,
                        const std::function<void(std::string_view)>& receive, const Filter& filter,
                        uint64_t limit) {
  const Scan scan{range, Selection::of(filter)};
  const LineTexts line = LineTexts::of(layout, scan.selection.members());
  if (layout.numbered) {
    NumberedLines lines(line, session_->host_threads(), receive);
    run_listing(*session_, NumberList{scan}, limit,
                [&](std::span<const uint64_t> members, uint64_t earlier) { lines.write(members, earlier); });
  } else {
    run_listing(*session_, TextList{scan, line}, limit,
                [&](std::span<const char> lines, uint64_t /*earlier*/) {
                  receive({lines.data(), lines.size()});
                });
  }
}

std::vector<uint64_t> Engine::primes(Range range, const Filter& filter, uint64_t limit) {
  require_argument(session_->options().checkpoint == nullptr,
                   "a list in memory cannot be resumed; use Engine::list with a checkpoint");
  std::vector<uint64_t> all;
  list(
      range, [&](std::span<const uint64_t> block) { all.insert(all.end(), block.begin(), block.end()); },
      filter, limit);
  return all;
}

std::vector<Gap> Engine::record_gaps(Range range) {
  std::vector<Gap> records = records_of(gap_histogram(range));
  session_->last_run.found = records.size();
  return records;
}

std::vector<GapCount> Engine::gap_histogram(Range range) {
  GapHistogramConsumer consumer;
  std::vector<GapCount> rows;
  answer_by_scan(*session_, job("gaps", range), [&](Run& run) {
    ask(run, GapHistogram{{range}}, consumer);
    rows = consumer.finish(range);
    uint64_t gaps = 0;
    for (const GapCount& row : rows) gaps += row.count;
    return gaps;
  });
  return rows;
}

void Engine::gaps(Range range, uint64_t at_least, const std::function<void(std::span<const Gap>)>& receive) {
  GapListConsumer consumer(receive);
  answer_by_scan(*session_, job("gaps", range) + fmt::format(" min {}", at_least), [&](Run& run) {
    ask(run, GapList{{range}, at_least}, consumer);
    return consumer.found();
  });
}

std::optional<uint64_t> Engine::nth(uint64_t n, uint64_t after) {
  require_argument(n != 0, "primes are numbered from 1, which gives the first");
  Run run(*session_, fmt::format("nth {} after {}", n, after));
  std::optional<uint64_t> prime;
  run.answer([&] {
    prime = find_nth_prime(run, n, after);
    return prime ? 1U : 0U;
  });
  return prime;
}

std::optional<uint64_t> Engine::next(uint64_t above) {
  // 2^64 - 1 is composite and 0 is not prime, so each may stand in for its own neighbour.
  const std::vector<uint64_t> primes =
      primes_beside(*session_, prefix({saturating_add(above, 1), kMax64}, GAP_LIMIT), 1);
  return primes.empty() ? std::nullopt : std::optional(primes.front());
}

std::optional<uint64_t> Engine::prev(uint64_t below) {
  const Range window{below - std::min(below, GAP_LIMIT), std::max<uint64_t>(below, 1) - 1};
  const std::vector<uint64_t> primes = primes_beside(*session_, window, kNoLimit);
  return primes.empty() ? std::nullopt : std::optional(primes.back());
}

}  // namespace gpuprimes

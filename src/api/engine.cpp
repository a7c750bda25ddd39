// Each question is set up here, once, in Integers. Its form in words only converts what goes in and out.
#include "gpuprimes/engine.hpp"

#include "math/estimates/estimates.hpp"
#include "os/machine.hpp"
#include "questions/converter.hpp"
#include "questions/downwards.hpp"
#include "questions/gaps/gaps.hpp"
#include "questions/lists.hpp"
#include "questions/neighbours.hpp"
#include "questions/nth_prime.hpp"
#include "questions/one_match.hpp"
#include "questions/random_matches.hpp"
#include "questions/short_lists.hpp"
#include "questions/tables.hpp"
#include "questions/upgrade.hpp"

namespace gpuprimes {
namespace {

using Kind = Job::Kind;

Matches matches_of(const Session& session, const IntegerRange& range, const Filter& filter = {}) {
  return Matches::of(range, filter, session.options().prove);
}

Matches matches_of(const Session& session, const IntegerRange& range, const Filter& filter, uint64_t limit) {
  Matches matches = matches_of(session, range, filter);
  return limit == kNoLimit ? matches : std::move(matches).for_limited_search();
}

/// `work` returns how many results it found.
void answer(Session& session, const Job& job, const std::function<u128(Run&)>& work) {
  if (job.kind != Kind::table && job.kind != Kind::nth_match) refuse_gourdon(session);
  Run run(session);
  if (session.options().checkpoint != nullptr)
    run.keep_checkpoint(job.text(), std::bind_front(upgrade_version_1, job));
  run.answer([&] { return work(run); });
}

void answer_gaps(Session& session, const IntegerRange& range, LeastGap at_least, uint64_t limit,
                 const ReceiveGaps& receive) {
  const Job job{.kind = Kind::gaps,
                .matches = matches_of(session, range, {}, limit),
                .limit = limit,
                .least_gap = at_least};
  require_argument(at_least.merit >= 0, "a merit must be a number from 0 on");
  answer(session, job, [&](Run& run) { return find_gaps(run, job.matches, at_least, limit, receive); });
}

std::vector<Integer> answer_match(Session& session, const Job& job,
                                  const std::function<std::vector<Integer>(Run&)>& find) {
  std::vector<Integer> members;
  answer(session, job, [&](Run& run) {
    members = find(run);
    run.rely_on_primes_to(members.empty() ? 0 : std::ranges::max(members));
    return members.empty() ? 0U : 1U;
  });
  return members;
}

/// A prime above `largest`, which is 2^64 - 1 or the largest number, counts as none.
std::vector<Integer> answer_nth_match(Session& session, const Integer& n, const IntegerRange& range,
                                      const Filter& filter, const Integer& largest = largest_number()) {
  const Job job{.kind = Kind::nth_match,
                .matches = matches_of(session, range, filter, 1),
                .n = saturating_u128(checked_size(n))};
  const Matches& matches = job.matches;
  require_argument(job.n != 0, matches.is_every_prime()
                                   ? "primes are numbered from 1, which gives the first"
                                   : "matches are numbered from 1, which gives the first");
  check_table(session, matches, {});
  return answer_match(session, job, [&](Run& run) { return find_nth(run, matches, job.n, largest); });
}

// The largest number is composite, so it may stand in for its own successor.
IntegerRange numbers_above(const Integer& number) {
  return IntegerRange::from(checked_size(number) == largest_number() ? number : number + 1);
}

std::optional<Integer> answer_nth_prime(Session& session, const Integer& n, const Integer& after,
                                        const Integer& largest) {
  std::vector<Integer> prime = answer_nth_match(session, n, numbers_above(after), {}, largest);
  return prime.empty() ? std::nullopt : std::optional(std::move(prime.front()));
}

std::optional<Integer> answer_neighbour(Session& session, const IntegerRange& range, Direction direction) {
  refuse_gourdon(session);
  std::optional<Integer> prime;
  Run run(session);
  run.answer([&] {
    prime = nearest_prime(run, range, direction);
    run.rely_on_primes_to(prime.value_or(0));
    return prime ? 1U : 0U;
  });
  return prime;
}

void answer_table(Session& session, const IntegerRange& range, const Filter& filter, const Table& table,
                  const ReceiveRows& receive) {
  const Job job{Kind::table, matches_of(session, range, filter), table};
  check_table(session, job.matches, table);
  answer(session, job, [&](Run& run) { return tabulate(run, job.matches, table, receive); });
}

Integer total_of(Engine& engine, const IntegerRange& range, const Filter& filter, const Table& table) {
  Integer total;
  engine.tabulate(range, filter, table,
                  [&](std::span<const TableRowOf<Integer>> rows) { total = rows.back().value; });
  return total;
}

template <typename Number, typename RangeType>
std::vector<Number> collect(Engine& engine, const Session& session, const RangeType& range,
                            const Filter& filter, uint64_t limit) {
  require_argument(session.options().checkpoint == nullptr,
                   "a list in memory cannot be resumed; use Engine::list with a checkpoint");
  std::vector<Number> all;
  if constexpr (std::is_same_v<RangeType, Range>) {
    if (asks_for_every_prime(filter)) os::reserve_in_huge_pages(all, room_for_primes(range, limit));
  }
  engine.list(
      range, [&](std::span<const Number> block) { all.insert(all.end(), block.begin(), block.end()); },
      filter, limit);
  return all;
}

std::optional<uint64_t> as_word(const std::optional<Integer>& prime) {
  return prime ? std::optional(prime->to_word()) : std::nullopt;
}

}  // namespace

Engine::Engine(Options options) : session_(std::make_unique<Session>(std::move(options))) {}
Engine::~Engine() = default;
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;

void Engine::set_prove(bool prove) { session_->set_prove(prove); }
void Engine::set_checkpoint(Checkpoint* checkpoint) { session_->set_checkpoint(checkpoint); }
const RunInfo& Engine::last_run() const { return session_->last_run; }

void Engine::tabulate(const IntegerRange& range, const Filter& filter, const Table& table,
                      const Receiver<TableRowOf<Integer>>& receive) {
  answer_table(*session_, range, filter, table, {receive});
}

void Engine::tabulate(Range range, const Filter& filter, const Table& table,
                      const Receiver<TableRow>& receive) {
  Converter<TableRow> converter(receive, session_->host_threads());
  const auto convert = [&](std::span<const TableRowOf<Integer>> rows) {
    converter.pass_on_rows(rows.size(), 1, 128, [rows](TableRow* out, size_t index) {
      const TableRowOf<Integer>& row = rows[index];
      *out = {row.x.word(0), row.residue, to_public(wrapped_u128(row.value))};
    });
  };
  answer_table(*session_, IntegerRange(range), filter, table, {convert, receive});
}

Integer Engine::count(const IntegerRange& range, const Filter& filter) {
  return total_of(*this, range, filter, {});
}
uint64_t Engine::count(Range range, const Filter& filter) {
  return count(IntegerRange(range), filter).to_word();
}

Integer Engine::sum(const IntegerRange& range, const Filter& filter) {
  return total_of(*this, range, filter, {.sums = true});
}
Uint128 Engine::sum(Range range, const Filter& filter) {
  return to_public(to_u128(sum(IntegerRange(range), filter)));
}

void Engine::list(const IntegerRange& range, const Receiver<Integer>& receive, const Filter& filter,
                  uint64_t limit) {
  const Job job{.kind = Kind::list, .matches = matches_of(*session_, range, filter, limit), .limit = limit};
  answer(*session_, job, [&](Run& run) { return list_integers(run, job.matches, limit, receive); });
}

void Engine::list_downwards(const IntegerRange& range, const Receiver<Integer>& receive, const Filter& filter,
                            uint64_t limit) {
  const Job job{
      .kind = Kind::list_downwards, .matches = matches_of(*session_, range, filter), .limit = limit};
  answer(*session_, job,
         [&](Run& run) { return gpuprimes::list_downwards(run, job.matches, limit, receive); });
}

void Engine::list(Range range, const Receiver<uint64_t>& receive, const Filter& filter, uint64_t limit) {
  if (is_short_list(*session_, range, filter, limit)) return list_at_once(*session_, range, limit, receive);
  const Matches matches = matches_of(*session_, range, filter);
  require_argument(matches.largest_member_through(range.last) <= kMax64,
                   "a member could pass 2^64 in this range, so it cannot be listed in words");
  answer(*session_, {.kind = Kind::list, .matches = matches, .limit = limit},
         [&](Run& run) { return list_words(run, matches, limit, receive); });
}

std::vector<Integer> Engine::primes(const IntegerRange& range, const Filter& filter, uint64_t limit) {
  return collect<Integer>(*this, *session_, range, filter, limit);
}
std::vector<uint64_t> Engine::primes(Range range, const Filter& filter, uint64_t limit) {
  return collect<uint64_t>(*this, *session_, range, filter, limit);
}

void Engine::list_lines(const IntegerRange& range, const LineLayout& layout,
                        const std::function<void(std::string_view)>& receive, const Filter& filter,
                        uint64_t limit, const Integer& first_index) {
  const Job job{.kind = Kind::list, .matches = matches_of(*session_, range, filter, limit), .limit = limit};
  const LineTexts line = LineTexts::of(layout, job.matches.members());
  const std::optional<u128> index =
      layout.numbered ? std::optional(saturating_u128(first_index)) : std::nullopt;
  require_argument(index.value_or(0) <= kMax128 - kMax64,
                   "the first index can be at most 2^128-2^64, so that no index passes 2^128");
  answer(*session_, job,
         [&](Run& run) { return list_as_lines(run, job.matches, limit, line, index, receive); });
}
void Engine::list_lines(Range range, const LineLayout& layout,
                        const std::function<void(std::string_view)>& receive, const Filter& filter,
                        uint64_t limit, Uint128 first_index) {
  list_lines(IntegerRange(range), layout, receive, filter, limit, first_index);
}

void Engine::list_text(const IntegerRange& range, const std::function<void(std::string_view)>& receive,
                       const Filter& filter, uint64_t limit) {
  LineLayout layout;
  layout.before_members.resize(matches_of(*session_, range, filter).members(), " ");
  list_lines(range, layout, receive, filter, limit);
}
void Engine::list_text(Range range, const std::function<void(std::string_view)>& receive,
                       const Filter& filter, uint64_t limit) {
  list_text(IntegerRange(range), receive, filter, limit);
}

void Engine::gaps(const IntegerRange& range, LeastGap at_least, const Receiver<GapOf<Integer>>& receive,
                  uint64_t limit) {
  Converter<GapOf<Integer>> converter(receive, session_->host_threads());
  answer_gaps(*session_, range, at_least, limit, [&](std::span<const Gap> gaps, const Frame& frame) {
    if (gaps.empty()) return;
    converter.pass_on_rows(gaps.size(), 1, frame.integer(gaps.back().upper).bits(),
                           [gaps, &frame](GapOf<Integer>* out, size_t index) {
                             out->lower = frame.integer(gaps[index].lower);
                             out->upper = frame.integer(gaps[index].upper);
                           });
  });
}
void Engine::gaps(Range range, LeastGap at_least, const Receiver<Gap>& receive, uint64_t limit) {
  answer_gaps(*session_, range, at_least, limit,
              [&](std::span<const Gap> gaps, const Frame& /*frame*/) { receive(gaps); });
}

void Engine::record_gaps(const IntegerRange& range, const Receiver<GapOf<Integer>>& receive, uint64_t limit) {
  const Job job{
      .kind = Kind::record_gaps, .matches = matches_of(*session_, range, {}, limit), .limit = limit};
  answer(*session_, job, [&](Run& run) { return find_record_gaps(run, job.matches, limit, receive); });
}
std::vector<Gap> Engine::record_gaps(Range range) {
  std::vector<Gap> records;
  record_gaps(range, [&](std::span<const GapOf<Integer>> more) {
    for (const GapOf<Integer>& gap : more) records.push_back({gap.lower.to_word(), gap.upper.to_word()});
  });
  return records;
}

std::vector<GapCountOf<Integer>> Engine::gap_histogram(const IntegerRange& range) {
  const Job job{Kind::gap_histogram, matches_of(*session_, range)};
  std::vector<GapCountOf<Integer>> rows;
  answer(*session_, job, [&](Run& run) {
    rows = find_gap_histogram(run, job.matches);
    u128 gaps = 0;
    for (const GapCountOf<Integer>& row : rows) gaps += row.count;
    return gaps;
  });
  return rows;
}
std::vector<GapCount> Engine::gap_histogram(Range range) {
  std::vector<GapCount> rows;
  for (const GapCountOf<Integer>& row : gap_histogram(IntegerRange(range)))
    rows.push_back({row.size, row.count, row.first_lower.to_word()});
  return rows;
}

std::vector<Integer> Engine::nth_match(const Integer& n, const IntegerRange& range, const Filter& filter) {
  return answer_nth_match(*session_, n, range, filter);
}

std::vector<Integer> Engine::last_match(const IntegerRange& range, const Filter& filter) {
  const Job job{Kind::last_match, matches_of(*session_, range, filter)};
  return answer_match(*session_, job, [&](Run& run) { return find_last_match(run, job.matches); });
}

void Engine::random(const IntegerRange& range, const Receiver<Integer>& receive, const Filter& filter,
                    uint64_t count, std::optional<uint64_t> seed) {
  const Job job{
      .kind = Kind::random, .matches = matches_of(*session_, range, filter), .limit = count, .seed = seed};
  answer(*session_, job, [&](Run& run) { return draw_matches(run, job.matches, count, seed, receive); });
}

std::optional<Integer> Engine::nth(const Integer& n, const Integer& after) {
  return answer_nth_prime(*session_, n, after, largest_number());
}
std::optional<uint64_t> Engine::nth(uint64_t n, uint64_t after) {
  // Finding a prime far beyond what a word holds would take long, and in vain.
  const Range rest{saturating_add(after, 1), kMax64};
  const bool lies_beyond =
      n >= kFewestCountedFirst && !is_possible_prime_count(rest, n) &&
      estimate_nth_prime(riemann_r(static_cast<double>(after)) + static_cast<double>(n)) > 0x1p64;
  if (!lies_beyond) return as_word(answer_nth_prime(*session_, n, after, kMax64));
  Run(*session_).answer([] { return 0U; });
  return std::nullopt;
}

std::optional<Integer> Engine::next(const Integer& above) {
  // A prime lies below twice the number, and the largest number is slow to copy.
  const bool is_long = checked_size(above).bits() >= kMostBits;
  return answer_neighbour(
      *session_, is_long ? numbers_above(above) : IntegerRange{above + 1, above + above + 2}, Direction::up);
}
// Neither 2^64 - 1 nor 0 is prime, so each may stand in for its own neighbour.
std::optional<uint64_t> Engine::next(uint64_t above) {
  return as_word(answer_neighbour(*session_, Range{saturating_add(above, 1), kMax64}, Direction::up));
}
std::optional<Integer> Engine::prev(const Integer& below) {
  return answer_neighbour(*session_, {0, std::max<Integer>(checked_size(below), 1) - 1}, Direction::down);
}
std::optional<uint64_t> Engine::prev(uint64_t below) { return as_word(prev(Integer(below))); }

}  // namespace gpuprimes

#include "api/wheel_searches.hpp"

#include "api/planner.hpp"
#include "api/remote_task.hpp"
#include "api/table_plan.hpp"
#include "api/wheel_choice.hpp"
#include "opencl/limbs.hpp"

namespace gpuprimes {
namespace {

// Nobody notices a shorter wait for a list's first results.
constexpr double kLongestOpeningSeconds = 0.02;

wheel::Search search_of(const WideMatches& matches) {
  const Constellation constellation = matches.constellation();
  return {constellation, constellation.with_members_within(
                             constellation.starts_within(matches.range.first, matches.range.last))};
}

/// Runs one question's stages.
class WheelStages {
 public:
  /// Refuses at once what cannot be finished, unless a limit may end it first.
  WheelStages(Run& run, const WideMatches& matches, wheel::Search whole)
      : run_(run),
        range_(matches.range),
        whole_(std::move(whole)),
        constellation_(whole_.constellation),
        odds_(constellation_) {
    if (whole_.limit == kNoLimit) {
      refuse_overflow();
      require_argument(!is_too_wide_to_scan(range_) ||
                           static_cast<double>(whole_.starts.count) * wheel::candidate_share(odds_) <= 0x1p70,
                       "above 2^64 a range can be at most 2^64 wide, unless the filter leaves under 2^70 "
                       "candidates in it; choose a narrower window");
    }
    whole_.shift = run.decide([&] { return WheelMark{.shift = wheel::best_shift(whole_, odds_)}; }).shift;
    require_state(whole_.shift <= wheel::Search::kMostShift);
  }

  void refuse_overflow() const {
    if (whole_.starts.count != constellation_.starts_within(range_.first, range_.last).count)
      constellation_.refuse_overflow();
  }

  /// Empty if all are done.
  [[nodiscard]] std::optional<wheel::Search> next_stage(const WideProgress& progress) const {
    const u128 done = constellation_.count_below(whole_.starts, progress.next);
    if (progress.finished || done == whole_.starts.count) return std::nullopt;
    wheel::Search stage = whole_;
    stage.starts = constellation_.skip(whole_.starts, done);
    stage.starts.count = std::min(stage.starts.count, u128{wheel::Search::kMostPositions} << stage.shift);
    for (const u128 bound : {u128{kMax64}, opencl::largest_with_limbs(3), opencl::largest_with_limbs(4)}) {
      const Starts lower = constellation_.with_members_within(stage.starts, bound);
      if (lower.count != 0) stage.starts = lower;
    }
    return stage;
  }

  void execute(const wheel::Search& stage, Consumer& consumer, WideProgress& progress) {
    const u128 last = constellation_.last_of(stage.starts);
    const ProgressTracker::Scope scope = enter_piece(
        run_, {stage.starts.first, last}, {whole_.starts.first, constellation_.last_of(whole_.starts)});
    const auto expect = [&](u128 number) {
      return Expectation{
          odds_.expected({whole_.starts.first, constellation_.count_below(whole_.starts, number)}),
          odds_.expected(whole_.starts)};
    };
    run_.execute(*wheel::make_task(stage), consumer,
                 {.route_for = [&](Range rest) { return route_for(stage, rest); },
                  .task_for_peers = to_words(RemoteTask(stage)),
                  .origin = stage.starts.first,
                  .stride = constellation_.modulus << stage.shift,
                  .expect = expect});
    progress.finished = last == constellation_.last_of(whole_.starts);
    progress.next = last + 1;
  }

  void finish() {
    if (!run_.has_noted()) run_.note(Algorithm::wheel, run_.session().place());
  }

 private:
  // A list that its limit will end is planned up to where that probably is, and then for ever more.
  [[nodiscard]] Route route_for(const wheel::Search& stage, Range rest) const {
    Session& session = run_.session();
    const auto seconds = [&](Range positions, Machine machine) {
      return wheel_seconds(machine, stage, odds_, stage.starts_of(positions), session.host_threads());
    };
    const uint64_t expected_last = low_half((stage.expected_count(odds_) - 1) >> stage.shift);
    const Range part =
        prefix(rest, rest.first <= expected_last ? expected_last - rest.first + 1 : 3 * rest.first);
    if (!session.device_is_automatic()) return {session.place(), Algorithm::wheel, Algorithm::wheel, part};

    if (stage.lists && rest.first == 0 && !session.has_launch_options() &&
        session.is_worth_a_gpu({seconds(part, Machine::host)})) {
      const Range opening = prefix(part, low_half(stage.opening(odds_) >> stage.shift) + 1);
      if (seconds(opening, Machine::host) < kLongestOpeningSeconds)
        return {{.host = true}, Algorithm::wheel, Algorithm::wheel, opening, true};
    }
    const Way way{Algorithm::wheel, [&](Machine machine) { return seconds(part, machine); }};
    Route route = choose_route(session, std::array{way},
                               stage.lists ? "listing constellations" : "adding up constellations");
    route.positions = part;
    return route;
  }

  Run& run_;
  Numbers128 range_;
  wheel::Search whole_;
  const Constellation& constellation_;
  MatchOdds odds_;
};

class WheelTable final : public ConsumerOf<uint64_t, TableState> {
 public:
  WheelTable(const wheel::Search& search, u128 last_number, TableRows& rows, TableState earlier)
      : search_(search), last_number_(last_number), rows_(rows) {
    state_ = std::move(earlier);
  }
  [[nodiscard]] const TableState& state() const { return state_; }
  [[nodiscard]] std::optional<Quota> quota() const override {
    return Quota{saturating_narrow(state_.progress.found)};
  }

 private:
  bool take(const PartOf<uint64_t>& part) override {
    const Starts starts = search_.starts_of(part.range);
    const u128 last = search_.constellation.last_of(starts);
    u128 interval = search_.interval_of(starts.first);
    std::span<const uint64_t> words = part.payload.items;
    require_result(words.size() == (search_.interval_of(last) - interval + 1) * search_.words_per_interval(),
                   part.range, "has the wrong length");
    u128 found = 0;
    for (; !words.empty(); words = words.subspan(search_.words_per_interval()), ++interval) {
      rows_.report_through(std::max(interval * search_.every, starts.first + search_.constellation.reach - 1),
                           state_);
      for (size_t residue = 0; residue < search_.classes; ++residue) {
        state_.totals.counts[residue] += words[residue];
        found += words[residue];
      }
      if (!search_.with_sums) continue;
      const std::span<const uint64_t> sum = words.subspan(search_.classes);
      state_.totals.sum.add(join_halves(sum[0], sum[1]));
      state_.totals.sum.high += sum[2];
    }
    require_result(found == part.found && found <= starts.count + search_.constellation.patterns.size(),
                   part.range, "has more matches than numbers");
    state_.progress.found += found;
    // No later match ends before the next start's.
    const u128 end = last + search_.constellation.reach;
    rows_.report_through(end + std::min(search_.constellation.modulus - 1, last_number_ - end), state_);
    rows_.flush();
    return true;
  }
  [[nodiscard]] bool fits(const TableState& saved) const override {
    return saved.totals.counts.size() == search_.classes;
  }

  const wheel::Search& search_;
  u128 last_number_;
  TableRows& rows_;
};

class WheelList final : public ConsumerOf<wheel::Match, WheelListed> {
 public:
  WheelList(const wheel::Search& search, const WheelListed& earlier, const ReceiveMembers& receive)
      : search_(search), receive_(receive) {
    state_ = earlier;
  }
  [[nodiscard]] const WheelListed& state() const { return state_; }
  [[nodiscard]] std::optional<Quota> quota() const override { return Quota{state_.found, search_.limit}; }

 private:
  static constexpr size_t kMembersAtOnce = 256 * kKiB;

  bool take(const PartOf<wheel::Match>& part) override {
    check(part);
    const Constellation& constellation = search_.constellation;
    std::span<const wheel::Match> matches =
        part.payload.items.first(std::min(part.found, search_.limit - state_.found));
    while (!matches.empty()) {
      const std::span<const wheel::Match> some =
          matches.first(std::min(matches.size(), kMembersAtOnce / constellation.members()));
      if (receive_) {
        members_.clear();
        for (const wheel::Match& match : some) {
          for (const Form form : constellation.patterns[match.pattern])
            members_.push_back(to_public(form.at(from_public(match.start))));
        }
        receive_(members_, state_.found);
      }
      state_ = {state_.found + some.size(), from_public(some.back().start), some.back().pattern};
      matches = matches.subspan(some.size());
    }
    return state_.found < search_.limit;
  }

  void check(const PartOf<wheel::Match>& part) const {
    Constellation constellation = search_.constellation;
    const std::span<const wheel::Match> matches = part.payload.items;
    require_result(matches.size() == part.found, part.range, "has the wrong length");
    if (matches.empty()) return;
    const Starts starts = search_.starts_of(part.range);
    const auto start_of = [](const wheel::Match& match) { return from_public(match.start); };
    require_result(
        std::ranges::is_sorted(matches, {}, start_of) && start_of(matches.front()) >= starts.first &&
            start_of(matches.back()) <= constellation.last_of(starts) &&
            std::ranges::max(matches, {}, &wheel::Match::pattern).pattern < constellation.patterns.size(),
        part.range, "has a match out of place");
    constellation.proves = false;
    for (const wheel::Match& match : {matches.front(), matches.back()})
      require_result(constellation.is_match(constellation.patterns[match.pattern], start_of(match), {}),
                     part.range, "has a composite");
  }

  [[nodiscard]] bool fits(const WheelListed& saved) const override {
    return saved.found <= search_.limit && saved.last_pattern < search_.constellation.patterns.size();
  }

  const wheel::Search& search_;
  const ReceiveMembers& receive_;
  std::vector<Uint128> members_;
};

struct ListState {
  WideProgress progress;
  WheelListed listed{};
  void fields(auto& words) { words(progress, listed); }
};

}  // namespace

wheel::Search tally_search(const Session& session, const WideMatches& matches, const WideTable& table) {
  wheel::Search search = search_of(matches);
  // The sum is the checksum that verification compares.
  search.with_sums = table.sums || session.options().verify;
  search.every = from_public(table.every);
  search.classes = std::max<uint64_t>(table.modulus, 1);
  return search;
}

wheel::Search list_search(const WideMatches& matches, uint64_t limit) {
  wheel::Search search = search_of(matches);
  search.lists = true;
  search.limit = limit;
  return search;
}

u128 tabulate_by_wheel(Run& run, const WideMatches& matches, const WideTable& table,
                       const ReceiveRows& receive) {
  const wheel::Search whole = tally_search(run.session(), matches, table);
  const Constellation& constellation = whole.constellation;
  WheelStages stages(run, matches, whole);
  TableRows rows(table, receive);
  TableState state{.progress = {}, .reported = std::max<u128>(matches.range.first, 1) - 1};
  state.totals.counts.resize(whole.classes);
  run.repeat(state, [&](TableState& so_far) {
    require_state(so_far.totals.counts.size() == whole.classes);
    std::optional<wheel::Search> stage = stages.next_stage(so_far.progress);
    if (!stage) return false;
    // Each power ends a stage.
    const u128 before_first_end = stage->starts.first + constellation.reach - 1;
    if (const std::optional<u128> power =
            whole.every == 0 ? point_after(table, before_first_end) : std::nullopt)
      stage->starts.count = constellation.count_below(stage->starts, *power - constellation.reach + 1);
    WheelTable consumer(*stage, matches.range.last, rows, so_far);
    WideProgress progress;
    stages.execute(*stage, consumer, progress);
    so_far = consumer.state();
    so_far.progress = {progress.finished, progress.next, so_far.progress.found};
    return true;
  });
  stages.finish();
  rows.report_to_end(matches.range.last, state);
  if (whole.starts.count != 0)
    run.session().details.searched_through = to_public(
        std::max(matches.range.last, constellation.largest_member(constellation.last_of(whole.starts))));
  return state.progress.found;
}

WheelListed list_by_wheel(Run& run, const WideMatches& matches, uint64_t limit,
                          const ReceiveMembers& receive) {
  WheelStages stages(run, matches, list_search(matches, limit));
  ListState state;
  run.repeat(state, [&](ListState& so_far) {
    const std::optional<wheel::Search> stage =
        so_far.listed.found < limit ? stages.next_stage(so_far.progress) : std::nullopt;
    if (!stage) return false;
    WheelList consumer(*stage, so_far.listed, receive);
    stages.execute(*stage, consumer, so_far.progress);
    so_far.listed = consumer.state();
    return true;
  });
  if (state.listed.found < limit) stages.refuse_overflow();
  stages.finish();
  return state.listed;
}

}  // namespace gpuprimes

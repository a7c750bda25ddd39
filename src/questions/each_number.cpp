#include "questions/each_number.hpp"

#include <numeric>

#include "math/estimates/match_estimate.hpp"
#include "math/primality/wide_primality.hpp"
#include "plan/planner.hpp"
#include "questions/lists.hpp"
#include "questions/one_match.hpp"
#include "questions/tables.hpp"
#include "runtime/part_receiver.hpp"
#include "runtime/separate_questions.hpp"

namespace gpuprimes {
namespace {

// Listing so many matches of small numbers takes as long as a search of its own takes to start.
constexpr double kMatchesWorthASearch = 4096;

using Members = std::span<const Integer>;
using AnswerSome = std::function<std::vector<Integer>(Run&, std::span<const Integer>)>;

/// The numbers in ascending order, and their answers.
class SortedNumbers {
 public:
  SortedNumbers(Run& run, const Matches& matches, std::span<const Integer> numbers, size_t answer_size)
      : run_(run),
        matches_(matches),
        constellation_(matches.constellation()),
        odds_(constellation_),
        numbers_(numbers),
        order_(numbers.size()),
        answers_(numbers.size() * answer_size) {
    std::iota(order_.begin(), order_.end(), 0);
    for (const Integer& number : numbers) checked_size(number);
    if (!std::ranges::is_sorted(numbers))
      std::ranges::sort(order_, [&](size_t one, size_t other) { return numbers[one] < numbers[other]; });
  }

  /// Calls `answer_all` with the first and the last of each run of numbers whose steps are short.
  template <typename LongestStep, typename AnswerAll>
  std::vector<Integer> by_clusters(const LongestStep& longest_step_from, const AnswerAll& answer_all) {
    while (next_ < order_.size()) {
      end_ = end_of_cluster(next_, longest_step_from(at(next_)));
      const double size = static_cast<double>(order_.size());
      run_.within({static_cast<double>(next_) / size, static_cast<double>(end_) / size},
                  [&] { answer_all(at(next_), at(end_ - 1)); });
      ASSERT(next_ == end_);
      run_.report_waiting("", {}, static_cast<double>(next_) / size);
    }
    return std::move(answers_);
  }

  /// For the cluster's numbers that have no answer yet and lie below the bound. An empty answer is none.
  void answer_below(const Integer& bound, Members answer) {
    for (; next_ < end_ && at(next_) < bound; ++next_)
      std::ranges::copy(answer, &answers_[order_[next_] * answer.size()]);
  }

  /// Gives `visit` the start and the members of each match.
  template <typename Visit>
  void list(const Integer& first, const Integer& last, const Visit& visit, uint64_t limit = kNoLimit) {
    if (first > last || limit == 0) return;
    const size_t size = constellation_.members();
    list_integers(run_, limit == kNoLimit ? within(first, last) : within(first, last).for_limited_search(),
                  limit, [&](Members members) {
                    for (; !members.empty(); members = members.subspan(size))
                      visit(start_of(members), members.first(size));
                  });
  }

  [[nodiscard]] Matches within(const Integer& first, const Integer& last) const {
    Matches some = matches_;
    some.range = {first, last};
    some.proves = some.proves && (last >= kFirstUnproven || !some.forms.empty());
    return some;
  }

  /// The nth match that starts at `first` or later.
  std::vector<Integer> nth_from(const Integer& first, const Integer& n) {
    if (first > largest_number()) return {};
    return find_nth(run_, within(first, largest_number()).for_limited_search(), saturating_u128(n),
                    largest_number());
  }

  /// The first match from a start on, or the last that ends by a number. Where matches are common, trying one
  /// start after another takes far less than planning a search.
  std::vector<Integer> nearest(const Integer& from, Direction direction) {
    constexpr uint64_t kMostTried = 16 * kKiB;
    const bool is_upwards = direction == Direction::up;
    const Integer span = constellation_.modulus * kMostTried + constellation_.reach;
    if (run_.session().may_skip_planning() && !is_big(from + span) && !matches_.proves &&
        odds_.match_share(bits_of(from + 1024)) * kMostTried > 2) {
      const Starts starts = is_upwards ? constellation_.starts_within(from, from + span)
                                       : constellation_.starts_within(from - std::min(from, span), from);
      for (u128 tried = 0; tried < starts.count; ++tried) {
        const Integer start = constellation_.start_at(starts, is_upwards ? tried : starts.count - 1 - tried);
        for (const Forms& pattern : constellation_.patterns) {
          if (constellation_.is_match(pattern, start, never_stop_)) return members_at(pattern, start);
        }
      }
    }
    return is_upwards ? nth_from(from, 1) : find_last_match(run_, within(0, from));
  }

  [[nodiscard]] Integer start_of(Members members) const { return constellation_.start_of(members.front()); }

  /// For clusters of numbers that bound the matches.
  [[nodiscard]] auto steps_worth_listing() const {
    return [this](const Integer& number) -> Integer {
      // Larger numbers take ever longer to test, while a search starts as quickly as ever.
      const double bits = bits_of(number + 1024);
      const double matches = std::max(kMatchesWorthASearch * std::pow(std::min(40 / bits, 1.0), 4), 1.0);
      return constellation_.modulus * saturating_cast(std::min(matches / odds_.match_share(bits),
                                                               std::max(1e7, 1 / odds_.match_share(bits))));
    };
  }

  /// Where each cluster starts, and then the end. Empty unless they are many, and each is so short
  /// that threads would gain little by sharing it.
  [[nodiscard]] std::vector<size_t> clusters_for_single_threads() const {
    constexpr double kShortSeconds = 0.05;
    const uint64_t threads = run_.session().host_threads();
    if (!run_.session().may_skip_planning() || threads == 1 || order_.size() < 2 * threads) return {};
    Starts starts = constellation_.starts_within(at(order_.size() - 1), largest_number());
    if (starts.count == 0 || constellation_.is_finite()) return {};
    std::vector<size_t> bounds{0};
    Integer widest = 0;
    for (size_t first = 0; first < order_.size(); first = bounds.back()) {
      bounds.push_back(end_of_cluster(first, steps_worth_listing()(at(first))));
      widest = std::max(widest, at(bounds.back() - 1) - at(first));
    }
    starts.count =
        std::min(std::max(odds_.starts_for(1, starts), saturating_u128(widest / constellation_.modulus)),
                 starts.count);
    const bool are_short =
        bounds.size() > 2 * threads &&
        wheel_seconds({}, {.constellation = constellation_, .starts = starts}, odds_, starts) < kShortSeconds;
    return are_short ? bounds : std::vector<size_t>();
  }

  /// Each thread asks `answer_some` about whole clusters, in a session of its own.
  std::vector<Integer> side_by_side(std::span<const size_t> bounds, const AnswerSome& answer_some) {
    const size_t each = answers_.size() / order_.size();
    const SeparateQuestions task(
        bounds.size() - 1, run_.session().options().prove, [&](Run& own_run, Range clusters) {
          std::vector<Integer> some;
          for (size_t rank = bounds[clusters.first]; rank < bounds[clusters.last + 1]; ++rank)
            some.push_back(at(rank));
          std::vector<Integer> answers = answer_some(own_run, some);
          for (size_t index = 0; index < some.size(); ++index)
            std::ranges::move(std::span(answers).subspan(index * each, each),
                              &answers_[order_[bounds[clusters.first] + index] * each]);
        });
    PartReceiver<uint8_t> consumer;
    run_.execute(task, consumer, {.route_for = on_host(Algorithm::wheel, false)});
    return std::move(answers_);
  }

 private:
  [[nodiscard]] const Integer& at(size_t rank) const { return numbers_[order_[rank]]; }
  [[nodiscard]] size_t end_of_cluster(size_t first, const Integer& longest_step) const {
    size_t end = first + 1;
    while (end < order_.size() && at(end) - at(end - 1) <= longest_step) ++end;
    return end;
  }

  Run& run_;
  const Matches& matches_;
  Constellation constellation_;
  MatchOdds odds_;
  StopCheck never_stop_ = [] {};
  std::span<const Integer> numbers_;
  std::vector<size_t> order_;
  std::vector<Integer> answers_;
  size_t next_ = 0;  ///< The first that has no answer,
  size_t end_ = 0;   ///< and the end of its cluster.
};

// The first start of a match that ends at this number or later.
Integer first_ending_from(const Matches& matches, const Integer& end) {
  return std::max(end, matches.range.first + matches.reach()) - matches.reach();
}

}  // namespace

std::vector<Integer> match_beside_each(Run& run, const Matches& matches, std::span<const Integer> numbers,
                                       Direction direction) {
  SortedNumbers sorted(run, matches, numbers, matches.members());
  if (const std::vector<size_t> bounds = sorted.clusters_for_single_threads(); !bounds.empty()) {
    return sorted.side_by_side(bounds, [&](Run& own_run, std::span<const Integer> some) {
      return match_beside_each(own_run, matches, some, direction);
    });
  }
  const auto answer_upwards = [&](const Integer& first, const Integer& last) {
    if (first != last)
      sorted.list(first + 1, std::min(last + matches.reach(), largest_number()),
                  std::bind_front(&SortedNumbers::answer_below, &sorted));
    sorted.answer_below(last + 1, sorted.nearest(last + 1, direction));
  };
  const auto answer_downwards = [&](const Integer& first, const Integer& last) {
    std::vector<Integer> latest = first == 0 ? std::vector<Integer>() : sorted.nearest(first - 1, direction);
    const auto pass = [&](const Integer& start, Members members) {
      sorted.answer_below(start + matches.reach() + 1, latest);
      latest.assign(members.begin(), members.end());
    };
    if (first != last) sorted.list(first_ending_from(matches, first), last - 1, pass);
    sorted.answer_below(last + 1, latest);
  };
  return direction == Direction::up ? sorted.by_clusters(sorted.steps_worth_listing(), answer_upwards)
                                    : sorted.by_clusters(sorted.steps_worth_listing(), answer_downwards);
}

std::vector<Integer> nth_match_each(Run& run, const Matches& matches, std::span<const Integer> indices) {
  SortedNumbers sorted(run, matches, indices, matches.members());
  Integer passed = 0;
  Integer next = matches.range.first;
  bool has_run_out = false;
  const auto take = [&](const Integer& start, Members members) {
    sorted.answer_below((passed += 1) + 1, members);
    next = start + 1;
  };
  const auto longest_step = [&](const Integer& /*index*/) {
    return Integer(saturating_cast(kMatchesWorthASearch));
  };
  return sorted.by_clusters(longest_step, [&](const Integer& first, const Integer& last) {
    sorted.answer_below(1, {});
    if (!has_run_out && first > passed + 1) {
      const std::vector<Integer> members = sorted.nth_from(next, first - passed);
      has_run_out = members.empty();
      passed = first - 1;
      if (!has_run_out) take(sorted.start_of(members), members);
    }
    if (!has_run_out) sorted.list(Integer(next), largest_number(), take, (last - passed).to_word());
    has_run_out = passed < last;
    sorted.answer_below(last + 1, {});
  });
}

std::vector<Integer> count_to_each(Run& run, const Matches& matches, std::span<const Integer> ends) {
  SortedNumbers sorted(run, matches, ends, 1);
  Integer count = 0;
  Integer next_end = 0;
  return sorted.by_clusters(sorted.steps_worth_listing(), [&](const Integer& first, const Integer& last) {
    if (const Integer start = first_ending_from(matches, next_end); start <= first)
      count += count_quietly(run, sorted.within(start, first));
    const auto pass = [&](const Integer& start, Members /*members*/) {
      sorted.answer_below(start + matches.reach(), {&count, 1});
      count += 1;
    };
    if (first != last) sorted.list(first_ending_from(matches, first + 1), last, pass);
    next_end = last + 1;
    sorted.answer_below(next_end, {&count, 1});
  });
}

}  // namespace gpuprimes

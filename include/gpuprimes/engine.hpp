#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "gpuprimes/export.h"
#include "gpuprimes/options.hpp"
#include "gpuprimes/types.hpp"

namespace gpuprimes {

class Session;

/// Gets results a block at a time.
template <typename Result>
using Receiver = std::function<void(std::span<const Result>)>;
/// Fills its span with the numbers from the index `first` on.
template <typename Number>
using Fetcher = std::function<void(std::uint64_t first, std::span<Number>)>;

/// Answers questions about primes. Devices are opened on first use and stay open while it lives.
///
/// Most questions come twice: in 64-bit words, and in Integers. Both do the same work and share a checkpoint.
/// The part of a range above 2^64 is at most 2^64 wide, unless a `limit` ends the question, the filter is a
/// rare one, or Gourdon's algorithm answers it: a count up to 1e27, or a sum or classes up to 1e22.
///
/// One Engine takes one question at a time; separate Engines may be used from separate threads at once.
/// Callbacks run on the asking thread, in ascending order. What they are given is valid until they
/// return, and what they throw ends the question and passes through.
class GPUPRIMES_API Engine {
 public:
  explicit Engine(Options options = {});
  ~Engine();
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;

  /// These change an option for later questions. The devices stay open.
  void set_prove(bool prove);
  void set_checkpoint(Checkpoint* checkpoint);

  [[nodiscard]] std::uint64_t count(Range range, const Filter& filter = {});
  [[nodiscard]] Integer count(const IntegerRange& range, const Filter& filter = {});
  [[nodiscard]] Uint128 sum(Range range, const Filter& filter = {});
  [[nodiscard]] Integer sum(const IntegerRange& range, const Filter& filter = {});
  /// Running totals, residue classes, or both. A class has rows if it is coprime to the modulus or
  /// holds a match.
  void tabulate(Range range, const Filter& filter, const Table& table, const Receiver<TableRow>& receive);
  void tabulate(const IntegerRange& range, const Filter& filter, const Table& table,
                const Receiver<TableRowOf<Integer>>& receive);

  /// Delivers the first `limit` matches, with Filter::members() numbers for each. A Range is refused at once
  /// if a form could pass 2^64 in it.
  void list(Range range, const Receiver<std::uint64_t>& receive, const Filter& filter = {},
            std::uint64_t limit = kNoLimit);
  void list(const IntegerRange& range, const Receiver<Integer>& receive, const Filter& filter = {},
            std::uint64_t limit = kNoLimit);
  /// The same, collected.
  [[nodiscard]] std::vector<std::uint64_t> primes(Range range, const Filter& filter = {},
                                                  std::uint64_t limit = kNoLimit);
  [[nodiscard]] std::vector<Integer> primes(const IntegerRange& range, const Filter& filter = {},
                                            std::uint64_t limit = kNoLimit);
  /// Delivers the last `limit` matches, the last one first. The members of each still ascend.
  void list_downwards(const IntegerRange& range, const Receiver<Integer>& receive, const Filter& filter = {},
                      std::uint64_t limit = kNoLimit);

  /// The same as `list` in decimal text, a match a line, in blocks of whole lines.
  void list_text(Range range, const std::function<void(std::string_view)>& receive, const Filter& filter = {},
                 std::uint64_t limit = kNoLimit);
  void list_text(const IntegerRange& range, const std::function<void(std::string_view)>& receive,
                 const Filter& filter = {}, std::uint64_t limit = kNoLimit);
  /// The same with any text around the numbers. That is far faster than formatting what `list` delivers.
  /// Numbered lines count from `first_index`, which is at most 2^128 - 2^64.
  void list_lines(Range range, const LineLayout& layout, const std::function<void(std::string_view)>& receive,
                  const Filter& filter = {}, std::uint64_t limit = kNoLimit, Uint128 first_index = {1, 0});
  void list_lines(const IntegerRange& range, const LineLayout& layout,
                  const std::function<void(std::string_view)>& receive, const Filter& filter = {},
                  std::uint64_t limit = kNoLimit, const Integer& first_index = 1);

  /// Gaps have both ends inside the range.
  void gaps(Range range, LeastGap at_least, const Receiver<Gap>& receive, std::uint64_t limit = kNoLimit);
  void gaps(const IntegerRange& range, LeastGap at_least, const Receiver<GapOf<Integer>>& receive,
            std::uint64_t limit = kNoLimit);
  /// A record is larger than every gap before it. The second delivers them as they are found, and after a
  /// checkpoint it delivers the earlier ones again.
  [[nodiscard]] std::vector<Gap> record_gaps(Range range);
  void record_gaps(const IntegerRange& range, const Receiver<GapOf<Integer>>& receive,
                   std::uint64_t limit = kNoLimit);
  [[nodiscard]] std::vector<GapCount> gap_histogram(Range range);
  [[nodiscard]] std::vector<GapCountOf<Integer>> gap_histogram(const IntegerRange& range);

  /// The nth prime above `after`, for n from 1. These are empty if there is none that their result can hold.
  [[nodiscard]] std::optional<std::uint64_t> nth(std::uint64_t n, std::uint64_t after = 0);
  [[nodiscard]] std::optional<Integer> nth(const Integer& n, const Integer& after = 0);
  [[nodiscard]] std::optional<std::uint64_t> next(std::uint64_t above);
  [[nodiscard]] std::optional<Integer> next(const Integer& above);
  [[nodiscard]] std::optional<std::uint64_t> prev(std::uint64_t below);
  [[nodiscard]] std::optional<Integer> prev(const Integer& below);
  /// The same for signed integers. A negative one lies below every prime.
  [[nodiscard]] std::optional<std::uint64_t> nth(std::uint64_t n, detail::SignedWord auto after) {
    return nth(n, detail::from_zero(after));
  }
  [[nodiscard]] std::optional<std::uint64_t> next(detail::SignedWord auto above) {
    return next(detail::from_zero(above));
  }
  [[nodiscard]] std::optional<std::uint64_t> prev(detail::SignedWord auto below) {
    return prev(detail::from_zero(below));
  }
  /// The members of the range's nth match, for n from 1, and of its last. Empty if there is none.
  [[nodiscard]] std::vector<Integer> nth_match(const Integer& n, const IntegerRange& range,
                                               const Filter& filter);
  [[nodiscard]] std::vector<Integer> last_match(const IntegerRange& range, const Filter& filter);
  /// These ask the same of each of many numbers, in any order, and take no checkpoint. Each answer has
  /// Filter::members() numbers, which are 0 if there is none that the result can hold.
  [[nodiscard]] std::vector<std::uint64_t> next_each(std::span<const std::uint64_t> above);
  [[nodiscard]] std::vector<Integer> next_each(std::span<const Integer> above, const Filter& filter = {});
  [[nodiscard]] std::vector<std::uint64_t> prev_each(std::span<const std::uint64_t> below);
  [[nodiscard]] std::vector<Integer> prev_each(std::span<const Integer> below, const Filter& filter = {});
  [[nodiscard]] std::vector<Integer> nth_each(std::span<const Integer> indices, const Integer& after = 0,
                                              const Filter& filter = {});
  /// The count from `first` to each of the ends, which is 0 for an end below it.
  [[nodiscard]] std::vector<Integer> count_each(const Integer& first, std::span<const Integer> ends,
                                                const Filter& filter = {});

  /// Delivers `count` matches as `list` does, or none if the range has none. Each is drawn independently, and
  /// every match is about equally likely. A seed gives the same ones on any device. Without one, chance comes
  /// from the system.
  void random(const IntegerRange& range, const Receiver<Integer>& receive, const Filter& filter = {},
              std::uint64_t count = 1, std::optional<std::uint64_t> seed = {});

  /// 1 for each prime and 0 for each other number.
  [[nodiscard]] std::vector<std::uint8_t> is_prime(std::span<const std::uint64_t> numbers);
  [[nodiscard]] std::vector<std::uint8_t> is_prime(std::span<const Integer> numbers);
  [[nodiscard]] Factorizations factor(std::span<const std::uint64_t> numbers);
  [[nodiscard]] FactorizationsOf<Integer> factor(std::span<const Integer> numbers);
  /// The same, replacing what the second argument held. Using its memory again saves much of the time.
  void is_prime(std::span<const std::uint64_t> numbers, std::vector<std::uint8_t>& verdicts);
  void is_prime(std::span<const Integer> numbers, std::vector<std::uint8_t>& verdicts);
  void factor(std::span<const std::uint64_t> numbers, Factorizations& result);
  void factor(std::span<const Integer> numbers, FactorizationsOf<Integer>& result);
  /// As `factor`, which may take years from 2^128 on. This gives up on such a number after `most_seconds`,
  /// and delivers each number when it and those before it are over. For one number it takes a checkpoint.
  void try_to_factor(std::span<const Integer> numbers, const Receiver<Factoring>& receive,
                     double most_seconds = std::numeric_limits<double>::infinity());
  /// For numbers that lie in no such array, which spares a copy of them all. Unlike a callback, `fetch` runs
  /// on several threads at once and in any order, and may be asked for a number twice.
  void is_prime(std::uint64_t count, const Fetcher<std::uint64_t>& fetch,
                std::vector<std::uint8_t>& verdicts);
  void is_prime(std::uint64_t count, const Fetcher<Integer>& fetch, std::vector<std::uint8_t>& verdicts);
  /// For a caller who will factor these a few at a time: opens the devices that `factor` would take for all
  /// of them, and names those in last_run.
  void expect_factoring(std::span<const std::uint64_t> numbers);
  void expect_factoring(std::span<const Integer> numbers);

  /// Tables with a value for every number of a range, made on the host's threads. The smallest factors of 0
  /// and 1 are themselves, and the other two tables have 0 for 0. What memory cannot hold is refused at once.
  [[nodiscard]] std::vector<std::uint64_t> smallest_factors(Range range);
  [[nodiscard]] std::vector<std::uint64_t> totients(Range range);
  [[nodiscard]] std::vector<std::int8_t> moebius(Range range);
  /// The same into the caller's memory, which has the range's size. 32 bits serve a range below 2^32.
  void smallest_factors(Range range, std::span<std::uint64_t> table);
  void smallest_factors(Range range, std::span<std::uint32_t> table);
  void totients(Range range, std::span<std::uint64_t> table);
  void totients(Range range, std::span<std::uint32_t> table);
  void moebius(Range range, std::span<std::int64_t> table);
  void moebius(Range range, std::span<std::int8_t> table);

  /// For benchmarks: takes the test to base 2 of `count` numbers of the size of a prime from 2^128 on, and
  /// returns how many pass. They are made where they are tested. Every 1024th is the prime itself, from the
  /// first on, and the others are multiples of 3.
  [[nodiscard]] std::uint64_t time_big_tests(const Integer& prime, std::uint64_t count);

  /// Of the latest question. A callback may read it while that runs.
  [[nodiscard]] const RunInfo& last_run() const;

 private:
  std::unique_ptr<Session> session_;
};

}  // namespace gpuprimes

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

inline constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

/// Answers questions about primes. Devices are opened on first use and stay open while it lives.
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

  [[nodiscard]] std::uint64_t count(Range range, const Filter& filter = {});
  [[nodiscard]] Uint128 sum(Range range, const Filter& filter = {});
  /// Running totals, residue classes, or both. A class has rows if it is coprime to the modulus or
  /// holds a match.
  void tabulate(Range range, const Filter& filter, const Table& table,
                const std::function<void(std::span<const TableRow>)>& receive);
  /// The same with running totals at base, base^2, base^3... and at the end. The table has no `every`.
  void tabulate_powers(Range range, const Filter& filter, const Table& table, std::uint64_t base,
                       const std::function<void(std::span<const TableRow>)>& receive);

  /// Delivers the first `limit` matches in blocks, with Filter::members() numbers for each match.
  void list(Range range, const std::function<void(std::span<const std::uint64_t>)>& receive,
            const Filter& filter = {}, std::uint64_t limit = kNoLimit);
  /// The same as decimal text, a match a line, in blocks of whole lines.
  void list_text(Range range, const std::function<void(std::string_view)>& receive, const Filter& filter = {},
                 std::uint64_t limit = kNoLimit);
  /// The same with any text around the numbers. That is far faster than formatting what `list` delivers.
  /// Numbered lines count from `first_index`, which is at most 2^128 - 2^64.
  void list_lines(Range range, const LineLayout& layout, const std::function<void(std::string_view)>& receive,
                  const Filter& filter = {}, std::uint64_t limit = kNoLimit, Uint128 first_index = {1, 0});
  /// The numbers, collected.
  [[nodiscard]] std::vector<std::uint64_t> primes(Range range, const Filter& filter = {},
                                                  std::uint64_t limit = kNoLimit);

  /// Gaps have both ends inside the range. A record is larger than every gap before it.
  [[nodiscard]] std::vector<Gap> record_gaps(Range range);
  [[nodiscard]] std::vector<GapCount> gap_histogram(Range range);
  void gaps(Range range, std::uint64_t at_least, const std::function<void(std::span<const Gap>)>& receive);

  /// The nth prime above `after`, for n from 1. These three are empty if there is none below 2^64.
  [[nodiscard]] std::optional<std::uint64_t> nth(std::uint64_t n, std::uint64_t after = 0);
  [[nodiscard]] std::optional<std::uint64_t> next(std::uint64_t above);
  [[nodiscard]] std::optional<std::uint64_t> prev(std::uint64_t below);

  /// 1 for each prime and 0 for each other number.
  [[nodiscard]] std::vector<std::uint8_t> is_prime(std::span<const std::uint64_t> numbers);
  [[nodiscard]] Factorizations factor(std::span<const std::uint64_t> numbers);
  /// The same, replacing what the second argument held. Using its memory again saves much of the time.
  void is_prime(std::span<const std::uint64_t> numbers, std::vector<std::uint8_t>& verdicts);
  void factor(std::span<const std::uint64_t> numbers, Factorizations& result);
  /// For numbers that lie in no such array, which spares a copy of them all. `fetch` fills its span with
  /// those from the index `first` on. Unlike a callback, it runs on several threads at once and in any order,
  /// and may be asked for a number twice.
  void is_prime(std::uint64_t count,
                const std::function<void(std::uint64_t first, std::span<std::uint64_t>)>& fetch,
                std::vector<std::uint8_t>& verdicts);
  /// For a caller who will factor these a few at a time: opens the devices that `factor` would take for all
  /// of them, and names those in last_run.
  void expect_factoring(std::span<const std::uint64_t> numbers);

  /// Where and how fast the latest question was answered.
  [[nodiscard]] const RunInfo& last_run() const;
  [[nodiscard]] const RunDetails& details() const;

 private:
  friend class WideEngine;
  std::unique_ptr<Session> session_;
};

}  // namespace gpuprimes

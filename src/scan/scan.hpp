#pragma once

#include "math/patterns/selection.hpp"

namespace gpuprimes {

/// The matches that a question is about. Its positions are their starts.
struct Scan {
  Range range{};
  Selection selection{};
  uint64_t expected_last = kMax64;  ///< Where a consumer that stops early will probably do so.

  void fields(auto& words) {
    words(range, selection, expected_last);
    words.require(selection.frame.holds(range) && !selection.frame.is_big_at(range.last));
  }

  /// The part of the range that will probably be needed.
  [[nodiscard]] Range expected_range() const {
    return {range.first, std::clamp(expected_last, range.first, range.last)};
  }
  /// The last number that a worker needs for the starts up to `last`.
  [[nodiscard]] uint64_t horizon(uint64_t last, uint64_t look_ahead) const {
    return std::min(saturating_add(last, selection.reach() + look_ahead), range.last);
  }
};

/// What a question asks of whatever finds its matches. The defaults are right, if slow, for a question that
/// takes the matches of each part in order and looks no further.
struct Demands {
  uint64_t look_ahead = 0;       ///< Numbers beyond a part's own.
  uint64_t unordered_span = 0;   ///< Its longest part, if it can take that part's matches in any order.
  bool only_counts = false;      ///< It never visits a match, so each costs nothing.
  bool wants_one_count = false;  ///< For each long part it needs only the number of matches.
  bool streams = false;          ///< Somebody may be waiting for its first results.
  bool numbers_lines = false;    ///< The host's threads write its matches, each with its index.
  double row_spacing = 0;        ///< If not 0, its results are rows, one for about so many numbers.
  bool is_table = false;         ///< Those rows are running totals.
  uint64_t useful_queues = 1;    ///< On a GPU.
  uint64_t device_part_bytes = 8 * kMiB;  ///< The most that a device sends at a time.
};

/// How many numbers yield about `bytes` of results, if one in `spacing` yields `bytes_each`.
inline uint64_t span_for_bytes(uint64_t bytes, double spacing, uint64_t bytes_each) {
  const uint64_t results = bytes / bytes_each + 1;
  return saturating_cast(spacing * static_cast<double>(results));
}

}  // namespace gpuprimes

// What a question is about, and how it is cut into scans. A scan's positions have 64 bits, so above 2^64 a
// question is a row of scans, each in a frame of its own. From 2^128 on, only the wheel search finds matches.
#pragma once

#include "math/patterns/constellation.hpp"
#include "questions/scans.hpp"

namespace gpuprimes {

/// The numbers first..last, as far as scans and Gourdon's algorithm reach.
struct Numbers {
  u128 first = 0;
  u128 last = 0;
};

/// The matches of a checked Filter in a range.
struct Matches {
  IntegerRange range{Range{}};
  std::vector<Pattern> patterns{{0}};
  Integer modulus = 1;
  Integer residue = 0;
  bool proves = false;  ///< It may meet a number that is only probably prime, and must prove that.
  Forms forms{};        ///< In place of the patterns.
  bool consecutive = false;
  bool is_open = false;  ///< It was asked with no upper end, and `range` ends where no search will ever get.

  /// Throws if the range or the filter makes no sense.
  static Matches of(const IntegerRange& range, const Filter& filter, bool prove);
  /// For a search that goes upwards until it has enough, and so may have no upper end.
  [[nodiscard]] Matches for_limited_search() &&;

  [[nodiscard]] size_t members() const { return std::max(patterns.front().size(), forms.size()); }
  [[nodiscard]] uint64_t reach() const { return patterns.front().back(); }
  [[nodiscard]] bool has_groups() const { return reach() != 0 || !forms.empty(); }
  [[nodiscard]] bool is_every_prime() const { return !has_groups() && modulus == 1; }
  /// Whether a search could really get to 2^128.
  [[nodiscard]] bool reaches_big() const {
    return is_big(std::min(range.last, range.first + (modulus << 66))) || is_big(modulus);
  }
  [[nodiscard]] bool can_be_scanned() const {
    return forms.empty() && !consecutive && Selection{patterns}.is_sound() && !reaches_big();
  }
  /// The range, if it can be scanned.
  [[nodiscard]] Numbers scanned() const { return {to_u128(range.first), saturating_u128(range.last)}; }
  [[nodiscard]] Constellation constellation() const;
  /// Those that have one of these starts.
  [[nodiscard]] Matches starting_at(const Starts& starts) const;
  /// No match that starts by this number has a larger member.
  [[nodiscard]] Integer largest_member_through(const Integer& last) const;

  /// The numbers that the next scan takes, for the matches that start at `first` or later. They lie wholly
  /// below 2^64 if they can. Empty if there can be no more matches.
  [[nodiscard]] std::optional<Numbers> piece_from(const Integer& first) const;
  /// For such a piece or its beginning. A wide frame's origin is a multiple of `period`.
  [[nodiscard]] Scan scan_of(Numbers piece, uint64_t period = 1) const;
};

/// How far a row of scans has come.
struct RowProgress {
  bool finished = false;
  Integer next = 0;  ///< The first start that no scan has covered.
  u128 found = 0;

  void fields(auto& words) { words(finished, next, found); }
  void pass(Numbers piece, const Matches& matches) {
    finished = piece.last == matches.range.last;
    next = Integer(piece.last - matches.reach()) + 1;
  }
};

/// Tells progress that the stages in its scope search this piece of the whole, after so many results.
ProgressTracker::Scope enter_piece(Run& run, const IntegerRange& piece, const IntegerRange& whole,
                                   uint64_t found_before = 0);

/// Refuses a prime of this size if no number may be so large, or if it is to be proved and cannot be.
void require_within_limits(bool proves, const Integer& largest);

/// Runs `ask_piece` for one scan after another, until `limit` matches are found. It is told how many came
/// before and how many more are wanted, and returns how many it found. Returns their sum.
uint64_t for_each_scan(
    Run& run, const Matches& matches, uint64_t limit,
    const std::function<uint64_t(const Scan&, uint64_t earlier, uint64_t wanted)>& ask_piece);

}  // namespace gpuprimes

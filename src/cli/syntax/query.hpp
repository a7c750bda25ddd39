// Which numbers a question is about.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "gpuprimes/engine.hpp"

#include "cli/syntax/arguments.hpp"
#include "core/integers.hpp"

namespace gpuprimes::cli {

/// A limit that no search reaches. The library refuses some ranges unless they have a limit.
inline constexpr uint64_t kEndless = kNoLimit - 1;

struct Query {
  Integer first = 0;
  Integer last = 0;
  Filter filter{};  ///< --mod counts here only beside --residue.
  uint64_t limit = kNoLimit;
  bool is_open_ended = false;           ///< No end was given.
  std::optional<IntegerRange> whole{};  ///< If it is about a piece of that.

  [[nodiscard]] IntegerRange range() const { return {first, last}; }
  [[nodiscard]] bool ends_fit_words() const { return first.fits_word() && last.fits_word(); }
  [[nodiscard]] Range range_in_words() const { return {first.to_word(), last.to_word()}; }
  /// Primes in each match.
  [[nodiscard]] size_t members() const { return filter.members(); }
};

[[nodiscard]] size_t read_bits(std::string_view text, size_t least);
[[nodiscard]] Filter read_filter(const Arguments& arguments);
/// Reads only [FIRST] LAST, or FIRST with --dist. FIRST may come from --from.
[[nodiscard]] Query read_range(const Arguments& arguments, std::span<const std::string> operands);
/// A range in any of the command's spellings, with its filter and limit.
[[nodiscard]] Query read_query(const Arguments& arguments);
[[nodiscard]] uint64_t read_limit(const Arguments& arguments);
/// For the matches above x, or for those below it.
[[nodiscard]] Query query_beside(const Integer& x, bool is_above, const Filter& filter, uint64_t limit);

}  // namespace gpuprimes::cli

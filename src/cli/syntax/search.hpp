// Which numbers a question is about, and whether it goes on above 2^64.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "gpuprimes/wide.hpp"

#include "cli/syntax/arguments.hpp"
#include "core/integers.hpp"

namespace gpuprimes::cli {

struct Search {
  u128 first = 0;
  u128 last = 0;
  WideFilter filter{};  ///< --mod counts here only beside --residue.
  uint64_t limit = kNoLimit;
  bool is_wide = false;
  bool is_open_ended = false;  ///< No end was given, so `last` is the largest number of its width.

  [[nodiscard]] WideRange range() const { return {to_public(first), to_public(last)}; }
  [[nodiscard]] bool has_narrow_filter() const {
    return filter.modulus.high == 0 && filter.residue.high == 0 && filter.forms.empty();
  }
  [[nodiscard]] bool needs_wide_engine() const { return is_wide || !has_narrow_filter(); }
  /// These two throw if a value does not fit.
  [[nodiscard]] Range narrow_range() const;
  [[nodiscard]] Filter narrow_filter() const;
  /// Primes in each match.
  [[nodiscard]] size_t members() const { return filter.members(); }
  /// No match has a larger one.
  [[nodiscard]] u128 largest_member() const;
};

[[nodiscard]] WideFilter read_filter(const Arguments& arguments);
/// [FIRST] LAST, or FIRST with --dist, and nothing else.
[[nodiscard]] Search read_range(const Arguments& arguments, std::span<const std::string> operands);
/// A range in any of the command's spellings, with its filter and limit.
[[nodiscard]] Search read_search(const Arguments& arguments);
/// `largest` is the question's largest operand, or the end of its range.
[[nodiscard]] bool is_wide_question(const Arguments& arguments, u128 largest);

}  // namespace gpuprimes::cli

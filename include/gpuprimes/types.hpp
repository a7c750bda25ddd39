// The values that questions are asked and answered in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpuprimes/export.h"

namespace gpuprimes {

/// The numbers first..last, both included.
struct Range {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  friend bool operator==(const Range&, const Range&) = default;
};

/// The number high * 2^64 + low.
struct Uint128 {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  friend bool operator==(const Uint128&, const Uint128&) = default;
};

/// Decimal digits.
[[nodiscard]] GPUPRIMES_API std::string to_string(Uint128 value);

/// The numbers that leave `residue` when divided by `modulus`.
struct ResidueClass {
  std::uint64_t modulus = 1;
  std::uint64_t residue = 0;
};

/// Which primes a question is about. The default is all of them.
/// With `tuplets` or `pattern` a match is a group of primes, all inside the range.
struct Filter {
  unsigned tuplets = 0;                         ///< 2..21: all the densest patterns of that length.
  std::vector<std::uint64_t> pattern{};         ///< Up to 256 ascending offsets, from 0 to at most 1,000,000.
  std::optional<ResidueClass> residue_class{};  ///< Applies to a group's first member.

  /// Primes in each match.
  [[nodiscard]] std::size_t members() const {
    if (tuplets != 0) return tuplets;
    return pattern.empty() ? 1 : pattern.size();
  }
};

/// The text around a match's members in Engine::list_lines. Each text has 1 to 16 bytes, and neither starts
/// nor ends with a digit. The first may be empty, unless the lines are numbered.
struct LineLayout {
  std::vector<std::string> before_members{""};  ///< One for each member.
  std::string after = "\n";
  bool numbered = false;  ///< Each line starts with its match's index.
};

/// How Engine::tabulate splits an answer.
struct Table {
  bool sums = false;          ///< Add the primes up instead of counting them.
  std::uint64_t every = 0;    ///< If not 0, give running totals at each multiple of this.
  std::uint64_t modulus = 0;  ///< If not 0, count each residue class apart. At most 4,194,304.
};

/// The answer for first..x, within one residue class if the table has a modulus.
struct TableRow {
  std::uint64_t x = 0;
  std::uint64_t residue = 0;
  Uint128 value{};
  friend bool operator==(const TableRow&, const TableRow&) = default;
};

/// Two consecutive primes.
struct Gap {
  std::uint64_t lower = 0;
  std::uint64_t upper = 0;
  friend bool operator==(const Gap&, const Gap&) = default;
};

/// How often a gap of one size occurs, and after which prime it first does.
struct GapCount {
  std::uint64_t size = 0;
  std::uint64_t count = 0;
  std::uint64_t first_lower = 0;
  friend bool operator==(const GapCount&, const GapCount&) = default;
};

/// The prime factors of several numbers, stored end to end.
struct Factorizations {
  std::vector<std::uint64_t> factors{};
  std::vector<std::size_t> starts{0};  ///< Number i owns factors[starts[i]] up to factors[starts[i + 1]].

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  /// Ascending, with repeats. Empty for 0 and 1.
  [[nodiscard]] std::span<const std::uint64_t> operator[](std::size_t index) const {
    return std::span(factors).subspan(starts[index], starts[index + 1] - starts[index]);
  }
};

}  // namespace gpuprimes

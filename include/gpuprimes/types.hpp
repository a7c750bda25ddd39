// The values that questions are asked and answered in.
//
// A question about a Range is answered in 64-bit words, which is the fastest, and one about an IntegerRange
// in Integers. So each kind of result is a template on its kind of number.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gpuprimes/integer.hpp"

namespace gpuprimes {

namespace detail {

template <typename T>
concept Word = std::integral<T> && sizeof(T) <= sizeof(std::uint64_t);
template <typename T>
concept SignedWord = Word<T> && std::signed_integral<T>;

/// No prime lies below 0, so 0 may stand in for a negative number.
constexpr std::uint64_t from_zero(Word auto number) {
  return number > 0 ? static_cast<std::uint64_t>(number) : 0;
}

}  // namespace detail

inline constexpr std::uint64_t kNoLimit = ~std::uint64_t{0};

/// A question about a number with more bits is refused.
inline constexpr std::size_t kMostBits = 131'072;
/// 2^kMostBits - 1.
[[nodiscard]] GPUPRIMES_API const Integer& largest_number();
/// 3317044064679887385961981. Every answer about smaller numbers is proven.
inline constexpr Uint128 kAlwaysProvenBelow{0x51adc5b22410a5fd, 0x2be69};

/// The numbers first..last, both included.
struct Range {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  friend bool operator==(const Range&, const Range&) = default;
};

/// The same at any height. Two built-in integers in braces make a Range, so one end must be an Integer.
struct IntegerRange {
  template <std::convertible_to<Integer> First, std::convertible_to<Integer> Last>
  requires(!detail::Word<First> || !detail::Word<Last>) IntegerRange(First from, Last to)
      : first(std::move(from)), last(std::move(to)) {}
  IntegerRange(Range range) : first(range.first), last(range.last) {}
  /// With no upper end, for a question that a limit ends.
  [[nodiscard]] static IntegerRange from(Integer first) { return {std::move(first), largest_number()}; }

  Integer first;
  Integer last;
  friend bool operator==(const IntegerRange&, const IntegerRange&) = default;
};

/// The numbers that leave `residue` when divided by `modulus`.
struct ResidueClass {
  Integer modulus = 1;
  Integer residue = 0;
};

/// The member factor * n + addend of a match that starts at n.
struct LinearForm {
  std::uint64_t factor = 1;
  std::int64_t addend = 0;
  friend bool operator==(const LinearForm&, const LinearForm&) = default;
};

/// Which primes a question is about. The default is all of them. With one of `tuplets`, `pattern` and
/// `forms`, a match is a group of primes.
struct Filter {
  unsigned tuplets = 0;                  ///< 2..21: all the densest patterns of that length.
  std::vector<std::uint64_t> pattern{};  ///< Up to 256 ascending offsets, from 0 to at most 1,000,000.
  std::optional<ResidueClass>
      residue_class{};  ///< Applies to a group's start, which is its first member or n.
  /// Up to 256 members. A range bounds n alone, where it bounds all of another group. With the form {1, 0},
  /// n is a member itself.
  std::vector<LinearForm> forms{};
  bool consecutive = false;  ///< With `tuplets` or `pattern`: no other prime lies between the members.

  /// Primes in each match.
  [[nodiscard]] std::size_t members() const {
    if (tuplets != 0) return tuplets;
    if (!forms.empty()) return forms.size();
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

/// How Engine::tabulate splits an answer. There is always a row at the end of the range.
struct Table {
  bool sums = false;          ///< Add the primes up instead of counting them.
  Integer every = 0;          ///< If not 0, give running totals at each multiple of this.
  std::uint64_t modulus = 0;  ///< If not 0, count each residue class apart. At most 4,194,304.
  Integer powers = 0;         ///< If not 0, give running totals at each power of this, in place of `every`.
};

/// The answer for first..x, within one residue class if the table has a modulus.
template <typename Number, typename Total = Number>
struct TableRowOf {
  Number x{};
  std::uint64_t residue = 0;
  Total value{};
  friend bool operator==(const TableRowOf&, const TableRowOf&) = default;
};
using TableRow = TableRowOf<std::uint64_t, Uint128>;

/// Two consecutive primes.
template <typename Number>
struct GapOf {
  Number lower{};
  Number upper{};
  friend bool operator==(const GapOf&, const GapOf&) = default;
};
using Gap = GapOf<std::uint64_t>;

/// Which gaps are wanted: those of at least `size`, and of at least `merit` times the logarithm of their
/// lower prime.
struct LeastGap {
  LeastGap(std::uint64_t least_size = 0, double least_merit = 0) : size(least_size), merit(least_merit) {}
  [[nodiscard]] static LeastGap of_merit(double merit) { return {0, merit}; }

  std::uint64_t size;
  double merit;
};

/// How often a gap of one size occurs, and after which prime it first does.
template <typename Number>
struct GapCountOf {
  std::uint64_t size = 0;
  std::uint64_t count = 0;
  Number first_lower{};
  friend bool operator==(const GapCountOf&, const GapCountOf&) = default;
};
using GapCount = GapCountOf<std::uint64_t>;

/// The prime factors of several numbers, stored end to end.
template <typename Number>
struct FactorizationsOf {
  std::vector<Number> factors{};
  std::vector<std::size_t> starts{0};  ///< Number i owns factors[starts[i]] up to factors[starts[i + 1]].

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  /// Ascending, with repeats. Empty for 0 and 1.
  [[nodiscard]] std::span<const Number> operator[](std::size_t index) const {
    return std::span(factors).subspan(starts[index], starts[index + 1] - starts[index]);
  }
};
using Factorizations = FactorizationsOf<std::uint64_t>;

/// A part of a number that is not factored yet.
struct Cofactor {
  Integer value{};
  bool is_composite = false;     ///< If not, it has yet to be tested, and may be prime.
  std::size_t cleared_bits = 0;  ///< A prime factor of up to this size would very likely have been found.
  double sieved = 0;             ///< The share of the quadratic sieve's work on it that is done.
};

/// How far one number is factored. The primes and the cofactors multiply to it, unless it is 0.
struct Factoring {
  Integer number{};
  std::vector<Integer> primes{};      ///< Ascending, with repeats.
  std::vector<Cofactor> cofactors{};  ///< Ascending. There are none once it is finished.
};

}  // namespace gpuprimes

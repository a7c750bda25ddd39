// The second half of the quadratic sieve: from numbers whose squares are smooth modulo n to a divisor of n.
#pragma once

#include <optional>

#include "math/factoring/factor_base.hpp"
#include "math/factoring/first_places.hpp"
#include "math/factoring/relation.hpp"

namespace gpuprimes {

/// Combines relations, as they come, into products that are squares on both sides.
class SquareFinder {
 public:
  explicit SquareFinder(const FactorBase& base);

  /// The most memory that it takes for a base of this size.
  [[nodiscard]] static uint64_t bytes_for(size_t primes);
  /// Whether it is whole and true, for one that comes from a file.
  [[nodiscard]] bool holds(Relation relation) const;

  /// Returns a proper divisor, or 1.
  Integer add(std::span<const uint64_t> relations);
  /// Half of all squares show a divisor, unless n is a prime's power. It takes no relation after this.
  [[nodiscard]] bool is_hopeless() const { return failures_ == kMostFailures; }
  /// About the share of the sieving that is done.
  [[nodiscard]] double share_done() const;
  /// All that it has kept.
  [[nodiscard]] const std::vector<uint64_t>& relations() const { return relations_; }

 private:
  static constexpr size_t kMostFailures = 64;

  /// A relation without a cofactor, or two with the same, by where they start.
  struct Smooth {
    size_t start = 0;
    std::optional<size_t> partner{};
  };
  /// A smooth relation times the rows of some larger primes, so that this prime is its largest to an odd
  /// power.
  struct Row {
    Smooth smooth;
    /// Below its own place, the other primes to odd powers. Above it, those rows.
    std::span<const uint64_t> bits;
  };

  [[nodiscard]] Relation at(size_t start) const { return Relation(std::span(relations_).subspan(start)); }
  Integer add(Relation relation);
  Integer eliminate(const Smooth& smooth);
  [[nodiscard]] Integer divisor_from(const Smooth& last, std::span<uint64_t> rows) const;

  const FactorBase& base_;
  std::vector<uint64_t> relations_;
  FirstPlaces by_cofactor_;
  FirstPlaces by_root_;             ///< Threads may sieve the same polynomial.
  std::vector<Row> rows_;           ///< One without bits is not found yet.
  std::vector<uint64_t> all_bits_;  ///< Of the rows, with room for all and one more, so that they never move.
  size_t singles_ = 0;
  size_t pairs_ = 0;
  size_t failures_ = 0;
};

}  // namespace gpuprimes

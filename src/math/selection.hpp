#pragma once

#include <optional>
#include <vector>

#include "core/integers.hpp"

namespace gpuprimes {

using Shape = std::vector<uint32_t>;

/// A checked Filter. A match is known by its start, which is its first member.
struct Selection {
  /// The members' offsets. Triplets and quintuplets have two shapes, of equal size and reach.
  std::vector<Shape> shapes{{0}};
  uint64_t modulus = 1;
  uint64_t residue = 0;

  /// Throws if the filter makes no sense.
  static Selection of(const Filter& filter);

  [[nodiscard]] size_t members() const { return shapes.front().size(); }
  [[nodiscard]] uint64_t reach() const { return shapes.front().back(); }
  [[nodiscard]] bool is_every_prime() const { return members() == 1 && modulus == 1; }

  /// Of two shapes only one can avoid a multiple of 3, and the start decides which.
  [[nodiscard]] size_t shape_index(uint64_t start) const {
    return shapes.size() == 2 && start % 3 == 1 ? 1 : 0;
  }
  [[nodiscard]] const Shape& shape_at(uint64_t start) const { return shapes[shape_index(start)]; }

  /// Where a match that lies wholly in the range can start, if anywhere. A selection that always
  /// holds a multiple of some prime can match only at that prime, which makes this much shorter.
  [[nodiscard]] std::optional<Range> starts_within(Range range) const;

  /// Roughly how many numbers there are for each match near x.
  [[nodiscard]] double spacing(uint64_t x) const;
};

}  // namespace gpuprimes

#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "core/integers.hpp"

namespace gpuprimes {

/// Given numbers, which workers fetch a piece at a time, so that they need not lie in one array.
template <typename Number>
class NumberSource {
 public:
  /// Fills its span with the numbers from this index on. Several threads call it at once.
  using Fetch = std::function<void(uint64_t first, std::span<Number>)>;

  NumberSource(uint64_t size, Fetch fetch) : size_(size), fetch_(std::move(fetch)) {}
  explicit NumberSource(std::span<const Number> numbers)
      : NumberSource(numbers.size(), [numbers](uint64_t first, std::span<Number> piece) {
          std::ranges::copy(numbers.subspan(first, piece.size()), piece.begin());
        }) {}

  [[nodiscard]] uint64_t size() const { return size_; }
  [[nodiscard]] uint64_t size_bytes() const { return saturating_multiply(size_, sizeof(Number)); }
  void fetch(uint64_t first, std::span<Number> piece) const {
    ASSERT(first <= size_ && piece.size() <= size_ - first);
    fetch_(first, piece);
  }
  Number operator[](uint64_t index) const {
    Number number{};
    fetch(index, {&number, 1});
    return number;
  }
  /// Those from `start` on. It refers to this source.
  [[nodiscard]] NumberSource subspan(uint64_t start) const {
    return {size_ - start,
            [this, start](uint64_t first, std::span<Number> piece) { fetch(start + first, piece); }};
  }

 private:
  uint64_t size_;
  Fetch fetch_;
};

}  // namespace gpuprimes

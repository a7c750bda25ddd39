#pragma once

#include <bit>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/ranges.hpp"
#include "core/stop_check.hpp"
#include "math/arithmetic/wheel.hpp"
#include "math/patterns/selection.hpp"

namespace gpuprimes {

static_assert(std::endian::native == std::endian::little,
              "bitmaps and payloads are read as little-endian words");

/// The primes of a range. A byte holds the eight candidates among 30 numbers; 2, 3 and 5 are implied.
class PrimeBitmap {
 public:
  /// Bytes before and after the range's own that may be written to, so that loops need not stop exactly.
  static constexpr size_t kMargin = 64 * kKiB + 8;

  /// Makes room for a range, whose bits are then unspecified.
  void cover(Range range);

  [[nodiscard]] Range range() const { return range_; }
  /// The multiple of 30 at which byte 0 starts.
  [[nodiscard]] uint64_t base() const { return base_; }
  [[nodiscard]] size_t size() const { return (range_.last - base_) / kWheel + 1; }
  [[nodiscard]] const uint8_t* bytes() const { return storage_.get() + kMargin; }
  [[nodiscard]] uint8_t* bytes() { return storage_.get() + kMargin; }

  void insert(uint64_t n) { bytes()[(n - base_) / kWheel] |= kWheelBit[n % kWheel]; }
  void erase(uint64_t n) { bytes()[(n - base_) / kWheel] &= static_cast<uint8_t>(~kWheelBit[n % kWheel]); }
  [[nodiscard]] bool contains(uint64_t n) const {
    if (n < 7) return n == 2 || n == 3 || n == 5;
    return (storage_[kMargin + (n - base_) / kWheel] & kWheelBit[n % kWheel]) != 0;
  }

  /// A word is eight bytes.
  static constexpr uint64_t kWordSpan = 8 * kWheel;
  [[nodiscard]] uint64_t word(uint64_t index) const {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes() + 8 * index, sizeof bits);
    return bits;
  }
  /// For each offset up to kWordSpan, the bits of a word that stand for lower ones.
  static constexpr std::array<uint64_t, kWordSpan + 1> kBitsBelow = [] {
    std::array<uint64_t, kWordSpan + 1> masks{};
    for (size_t offset = 0; offset < kWordSpan; ++offset)
      masks[offset + 1] = masks[offset] | uint64_t{kWheelBit[offset % kWheel]} << offset / kWheel * 8;
    return masks;
  }();

  /// `within` lies inside the range, for this and what follows.
  [[nodiscard]] uint64_t count(Range within) const;
  /// Primes below 2^32, in `room`, which it enlarges as needed.
  std::span<const uint32_t> list(Range within, std::vector<uint32_t>& room) const;

  /// Any primes, of a range that spans kBlockSpan at most.
  static constexpr uint64_t kBlockSpan = kKiB * kWheel;
  using BlockRoom = std::array<uint64_t, 8 * kKiB + 16>;
  std::span<uint64_t> list_block(Range within, BlockRoom& room) const;
  /// In such blocks, ascending and none empty. `visit` may overwrite its block, and
  /// erase those primes.
  void for_each_block(Range within, const std::function<void(std::span<uint64_t>)>& visit) const;
  template <typename Visit>
  void for_each(Range within, const Visit& visit) const {
    for_each_block(within, [&](std::span<const uint64_t> primes) {
      for (const uint64_t prime : primes) visit(prime);
    });
  }

 private:
  Range range_;
  uint64_t base_ = 0;
  size_t capacity_ = 0;
  std::unique_ptr<uint8_t[], void (*)(void*)> storage_{nullptr, std::free};
};

/// One way of finding the primes of a range.
class BitmapSource {
 public:
  virtual ~BitmapSource() = default;
  /// How many numbers it takes at a time around this position.
  [[nodiscard]] virtual uint64_t window(uint64_t position) const = 0;
  virtual void fill(PrimeBitmap& bitmap, Range range, const StopCheck& check_stop) = 0;
  /// For `check_stop` to ask: about how much of its work `fill` has done, if that can take long.
  [[nodiscard]] virtual double share_filled() const { return 0; }
  /// If so, whoever reads the bitmap must test the numbers that it wants.
  [[nodiscard]] virtual bool leaves_composites() const { return false; }
  /// The number of matches with these starts, however many, if it knows that sooner without a bitmap.
  virtual std::optional<uint64_t> count(const Selection& /*selection*/, Range /*starts*/,
                                        const StopCheck& /*check_stop*/) {
    return std::nullopt;
  }
};

}  // namespace gpuprimes

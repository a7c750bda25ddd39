#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include "core/ranges.hpp"
#include "core/stop_check.hpp"
#include "math/wheel.hpp"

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
  [[nodiscard]] uint8_t* bytes() { return storage_.data() + kMargin; }

  void erase(uint64_t n) { bytes()[(n - base_) / kWheel] &= static_cast<uint8_t>(~kWheelBit[n % kWheel]); }
  [[nodiscard]] bool contains(uint64_t n) const {
    if (n < 7) return n == 2 || n == 3 || n == 5;
    return (storage_[kMargin + (n - base_) / kWheel] & kWheelBit[n % kWheel]) != 0;
  }

  /// `within` lies inside the range, for this and for_each.
  [[nodiscard]] uint64_t count(Range within) const;

  /// Ascending. `visit` may erase the number it is given.
  template <typename Visit>
  void for_each(Range within, const Visit& visit) const {
    for_each_kept(
        within, [](const uint8_t* /*word*/) { return kMax64; }, visit);
  }

  /// Above 5, only the primes whose bits are set in `keep(word)`, which is given the first of 8 bytes.
  template <typename Keep, typename Visit>
  void for_each_kept(Range within, const Keep& keep, const Visit& visit) const {
    for (const uint64_t prime : kWheelPrimes) {
      if (within.first <= prime && prime <= within.last) visit(prime);
    }
    for_each_word(within, [&](uint64_t word_start, uint64_t bits) {
      bits &= keep(storage_.data() + kMargin + (word_start - base_) / kWheel);
      for (; bits != 0; bits &= bits - 1)
        visit(word_start + kBitOffsets[static_cast<size_t>(std::countr_zero(bits))]);
    });
  }

 private:
  static constexpr uint64_t kSpanOf64Bits = 8 * kWheel;
  static constexpr std::array<uint8_t, 64> kBitOffsets = [] {
    std::array<uint8_t, 64> offsets{};
    for (size_t bit = 0; bit < 64; ++bit)
      offsets[bit] = static_cast<uint8_t>(bit / 8 * kWheel + kWheelResidues[bit % 8]);
    return offsets;
  }();

  /// The bits of a word that stand for offsets below `offset`.
  static uint64_t bits_below(uint64_t offset);

  template <typename Visit>
  void for_each_word(Range within, const Visit& visit) const {
    if (within.last < 7) return;
    const uint64_t first = std::max<uint64_t>(within.first, 7) - base_;
    const uint64_t last = within.last - base_;
    uint64_t mask = ~bits_below(first % kSpanOf64Bits);
    for (uint64_t word = first / kSpanOf64Bits, last_word = last / kSpanOf64Bits; word <= last_word; ++word) {
      uint64_t bits = 0;
      std::memcpy(&bits, storage_.data() + kMargin + 8 * word, 8);
      if (word == last_word) mask &= bits_below(last % kSpanOf64Bits + 1);
      visit(base_ + word * kSpanOf64Bits, bits & mask);
      mask = kMax64;
    }
  }

  Range range_;
  uint64_t base_ = 0;
  std::vector<uint8_t> storage_;
};

/// One way of finding the primes of a range.
class BitmapSource {
 public:
  virtual ~BitmapSource() = default;
  /// How many numbers it takes at a time around this position.
  [[nodiscard]] virtual uint64_t window(uint64_t position) const = 0;
  virtual void fill(PrimeBitmap& bitmap, Range range, const StopCheck& check_stop) = 0;
  /// If so, whoever reads the bitmap must test the numbers that it wants.
  [[nodiscard]] virtual bool leaves_composites() const { return false; }
  /// The number of primes in a range of any width, if it knows that sooner without a bitmap.
  virtual std::optional<uint64_t> count(Range /*range*/) { return std::nullopt; }
};

}  // namespace gpuprimes

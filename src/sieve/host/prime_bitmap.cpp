#include "sieve/host/prime_bitmap.hpp"

namespace gpuprimes {

void PrimeBitmap::cover(Range range) {
  range_ = range;
  base_ = range.first - range.first % kWheel;
  storage_.resize(std::max(storage_.size(), size() + 2 * kMargin));
}

uint64_t PrimeBitmap::bits_below(uint64_t offset) {
  const std::ptrdiff_t bits =
      std::lower_bound(kBitOffsets.begin(), kBitOffsets.end(), offset) - kBitOffsets.begin();
  return bits == 64 ? kMax64 : (uint64_t{1} << bits) - 1;
}

uint64_t PrimeBitmap::count(Range within) const {
  uint64_t total = 0;
  for (const uint64_t prime : kWheelPrimes) total += within.first <= prime && prime <= within.last ? 1 : 0;
  for_each_word(within, [&](uint64_t /*word_start*/, uint64_t bits) {
    total += static_cast<uint64_t>(std::popcount(bits));
  });
  return total;
}

}  // namespace gpuprimes

#include "summatory/pi_table.hpp"

#include "sieve/host/host_sieve.hpp"

namespace gpuprimes::gourdon {

PiTable::PiTable(Range range)
    : first_(range.first),
      base_(first_ - first_ % kWheel),
      words_(candidates_through(range.last - base_) / 32 + 1) {
  ASSERT(width(range) / 4 <= kMax32);  // so that the counts fit
  PrimeBitmap bitmap;
  sieve_range(bitmap, range, kMax64, {});
  uint32_t primes = wheel_primes_through(range.last);
  uint32_t inside = ~bits_before(candidates_below(first_ - base_));
  const uint8_t* bytes = bitmap.bytes();
  // The last word reaches into the bitmap's margin, but no lookup counts those bits.
  for (PiWord& word : words_) {
    std::memcpy(&word.bits, bytes, sizeof word.bits);
    bytes += sizeof word.bits;
    word.bits &= inside;
    inside = ~0U;
    word.earlier_primes = primes;
    primes += count_bits(word.bits);
  }
}

uint32_t PiTable::wheel_primes_through(uint64_t n) const {
  return static_cast<uint32_t>(
      std::ranges::count_if(kWheelPrimes, [&](uint64_t p) { return first_ <= p && p <= n; }));
}

}  // namespace gpuprimes::gourdon

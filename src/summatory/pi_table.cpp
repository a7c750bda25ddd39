#include "summatory/pi_table.hpp"

namespace gpuprimes::gourdon {

PiTable::PiTable(const PrimeBitmap& primes)
    : first_(primes.range().first),
      base_(primes.base()),
      words_(candidates_through(primes.range().last - base_) / 32 + 1) {
  ASSERT(width(primes.range()) / 4 <= kMax32);  // so that the counts fit
  with_best_instructions([&, words = std::span(words_)] {
    uint32_t earlier = wheel_primes_through(primes.range().last);
    uint32_t inside = ~bits_before(candidates_below(first_ - base_));
    const uint8_t* bytes = primes.bytes();
    // The last word reaches into the bitmap's margin, but no lookup counts those bits.
    for (PiWord& word : words) {
      uint32_t bits = 0;
      std::memcpy(&bits, bytes, sizeof bits);
      bytes += sizeof bits;
      word = {earlier, bits & std::exchange(inside, ~0U)};
      earlier += static_cast<uint32_t>(count_bits(word.bits));
    }
  });
}

uint32_t PiTable::wheel_primes_through(uint64_t n) const {
  return static_cast<uint32_t>(
      std::ranges::count_if(kWheelPrimes, [&](uint64_t p) { return first_ <= p && p <= n; }));
}

}  // namespace gpuprimes::gourdon

#include "math/arithmetic/big_ring.hpp"

#include <array>
#include <utility>

#include "core/instruction_sets.hpp"
#include "math/arithmetic/montgomery.hpp"

namespace gpuprimes {

BigRing::BigRing(LimbLayout layout, std::span<const mpz_class> moduli, size_t scratch_values)
    : layout_(layout),
      value_words_(divide_up(layout.lanes * layout.limbs, kLineWords) * kLineWords),
      memory_((1 + scratch_values + kMostValues) * value_words_ + 2 * kLineWords),
      free_(std::span(memory_).subspan((0 - reinterpret_cast<uintptr_t>(memory_.data()) / sizeof(uint64_t)) %
                                       kLineWords)),
      modulus_(new_value()),
      inverse_(take(kLineWords)),
      scratch_(take(scratch_values * value_words_)) {
  ASSERT(moduli.size() <= layout.lanes && layout.lanes <= kLineWords);
  for (size_t lane = 0; lane < moduli.size(); ++lane) {
    set(modulus_, lane, moduli[lane]);
    inverse_[lane] = 0 - inverse_mod_word(modulus_[lane]);
  }
}

BigRing::Value BigRing::take(size_t words) {
  ASSERT(words <= free_.size());
  return std::exchange(free_, free_.subspan(words)).data();
}

BigRing::Value BigRing::new_value() { return take(value_words_); }

void BigRing::set(Value value, size_t lane, const mpz_class& held) const {
  const auto word = [&](size_t index) {
    return mpz_getlimbn(held.get_mpz_t(), static_cast<mp_size_t>(index));
  };
  for (size_t limb = 0; limb < layout_.limbs; ++limb) {
    const size_t bit = limb * layout_.limb_bits;
    value[limb * layout_.lanes + lane] =
        low_half(join_halves(word(bit / 64), word(bit / 64 + 1)) >> bit % 64) & layout_.limb_mask();
  }
}

mpz_class BigRing::get(Value value, size_t lane) const {
  std::vector<uint64_t> limbs(layout_.limbs);
  for (size_t limb = 0; limb < limbs.size(); ++limb) limbs[limb] = value[limb * layout_.lanes + lane];
  mpz_class held;
  mpz_import(held.get_mpz_t(), limbs.size(), -1, sizeof(uint64_t), 0, 64 - layout_.limb_bits, limbs.data());
  return held;
}

template <typename LimbAt>
void BigRing::store_carried(Value value, const LimbAt& limb_at) const {
  const auto for_lanes = [&]<size_t Lanes>(std::array<int64_t, Lanes> sums) {
    // Copies, since to the compiler each limb that is stored could change the originals.
    const LimbLayout layout = layout_;
    const LimbAt limb = limb_at;
    for (size_t first = 0; first < layout.limbs * Lanes; first += Lanes) {
      // GCC makes vectors of these loops only if it has not unrolled them first.
#pragma GCC unroll 1
      for (size_t lane = 0; lane < Lanes; ++lane)
        sums[lane] = (sums[lane] >> layout.limb_bits) + static_cast<int64_t>(limb(first + lane));
#pragma GCC unroll 1
      for (size_t lane = 0; lane < Lanes; ++lane)
        value[first + lane] = static_cast<uint64_t>(sums[lane]) & layout.limb_mask();
    }
  };
  ASSERT(layout_.limb_bits <= 61 && (layout_.lanes == 1 || layout_.lanes == kLineWords));
  if (layout_.lanes == 1) return for_lanes(std::array<int64_t, 1>{});
  with_best_instructions([&] { for_lanes(std::array<int64_t, kLineWords>{}); });
}

void BigRing::add(Value sum, Value x, Value y) const {
  store_carried(sum, [=](size_t at) { return x[at] + y[at]; });
}

void BigRing::subtract(Value difference, Value x, Value y) const {
  store_carried(difference, [=, n = modulus_](size_t at) { return x[at] + 2 * n[at] - y[at]; });
}

// The lowest limb tells which multiple of the modulus the sum would be, and it is seldom a possible one.
LaneBits BigRing::cancel(Value one, Value other, LaneBits lanes) const {
  const uint64_t mask = layout_.limb_mask();
  const auto cancels = [&](size_t lane) {
    const uint64_t multiple = (0 - (one[lane] + other[lane]) * inverse_[lane]) & mask;
    if (multiple >= 8) return false;
    u128 sum = 0;
    u128 product = 0;
    for (size_t at = lane; at < layout_.limbs * layout_.lanes; at += layout_.lanes) {
      sum = (sum >> layout_.limb_bits) + one[at] + other[at];
      product = (product >> layout_.limb_bits) + u128{multiple} * modulus_[at];
      if ((low_half(sum ^ product) & mask) != 0) return false;
    }
    return sum >> layout_.limb_bits == product >> layout_.limb_bits;
  };
  LaneBits found = 0;
  for (size_t lane = 0; lane < layout_.lanes; ++lane) {
    if ((lanes >> lane & 1U) != 0 && cancels(lane)) found |= static_cast<LaneBits>(1U << lane);
  }
  return found;
}

// For one lane. A branch would be mispredicted every other time.
void BigRing::swap(Value& one, Value& other, LaneBits lanes) const {
  const std::array<Value, 2> both = {one, other};
  one = both[lanes];
  other = both[1 - lanes];
}

}  // namespace gpuprimes

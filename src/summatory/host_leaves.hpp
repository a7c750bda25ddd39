// Two ways for the host to add up -mu(m) * count(n) over the cofactors m of one prime, where n = x / (p m).
#pragma once

#include "math/division.hpp"
#include "summatory/tables.hpp"

namespace gpuprimes::gourdon {

/// Modulo 2^64.
struct LeafTotals {
  uint64_t sum = 0;
  uint64_t weight = 0;
};

/// For few leaves. `count` is given each n, in ascending order.
template <typename Count>
LeafTotals add_leaves_singly(const Tables& tables, uint64_t x_over_p, Cofactors cofactors,
                             const Count& count) {
  if (cofactors.begin == cofactors.end) return {};
  return with_best_instructions([&] {
    Count own_count = count;
    const Dividend dividend(x_over_p);
    LeafTotals totals;
    tables.for_each(cofactors, [&](uint64_t m, uint64_t minus_mu) {
      totals.sum += minus_mu * own_count(dividend.over(m));
      totals.weight += minus_mu;
    });
    return totals;
  });
}

/// Without a table. Of the first j odd numbers below 30, either j / 2 are candidates or one more.
inline uint32_t candidates_through_in_vectors(uint32_t n) {
  constexpr uint32_t kOneMore = [] {
    uint32_t bits = 0;
    for (uint32_t j = 1, candidates = 0; j <= kWheel / 2; ++j) {
      candidates += kWheelBit[2 * j - 1] != 0 ? 1U : 0U;
      bits |= (candidates - j / 2) << j;
    }
    return bits;
  }();
  const uint32_t j = (n % uint32_t{kWheel} + 1) / 2;
  return n / uint32_t{kWheel} * 8 + j / 2 + (kOneMore >> j & 1U);
}

/// For each m, which ascend, how many candidates lie from `window.first` through x_over_p / m. The loop is
/// written for vectors.
inline void place_leaves(uint64_t x_over_p, std::span<const uint32_t> cofactors, Range window,
                         uint32_t* __restrict indices) {
  // n - window.first is (x_over_p - window.first * m) / m, and doubles hold and divide that exactly.
  const uint64_t largest = cofactors.back();
  ASSERT((largest | width(window)) >> 31U == 0 && width(window) * largest >> 53U == 0);
  const double least_rest = static_cast<double>(x_over_p - window.first * largest);
  const double first = static_cast<double>(window.first);
  for (const uint32_t cofactor : cofactors) {
    const double m = static_cast<std::int32_t>(cofactor);
    const double rest = least_rest + first * (static_cast<double>(largest) - m);
    *indices++ = candidates_through_in_vectors(static_cast<uint32_t>(static_cast<std::int32_t>(rest / m)));
  }
}

/// For many leaves, whose n all lie in a window that starts at a multiple of 30. `count` is given the index
/// of the first candidate above each n, counted from that start, in no order.
template <typename Count>
LeafTotals add_leaves_in_batches(const Tables& tables, uint64_t x_over_p, Cofactors cofactors, Range window,
                                 const Count& count) {
  constexpr uint32_t kBatch = 1024;
  return with_best_instructions([&] {
    LeafTotals totals;
    std::array<uint32_t, kBatch> indices;
    for (uint32_t begin = cofactors.begin; begin < cofactors.end; begin += kBatch) {
      const uint32_t size = std::min(kBatch, cofactors.end - begin);
      if (cofactors.threshold == 0) {
        place_leaves(x_over_p, std::span(tables.primes).subspan(begin, size), window, indices.data());
        for (const uint32_t index : std::span(indices).first(size)) totals.sum += count(index);
        totals.weight += size;
        continue;
      }
      const std::span<const uint16_t> entries = tables.factors.entries();
      size_t leaves = 0;
      for (uint32_t i = begin; i < begin + size; ++i) {
        indices[leaves] = i;
        leaves += entries[i] > cofactors.threshold ? 1 : 0;
      }
      if (leaves == 0) continue;
      std::array<uint32_t, kBatch> chosen;
      std::array<uint64_t, kBatch> weights;
      for (size_t leaf = 0; leaf < leaves; ++leaf) {
        chosen[leaf] = static_cast<uint32_t>(candidate(indices[leaf]));
        weights[leaf] = FactorTable::minus_mu(entries[indices[leaf]]);
      }
      place_leaves(x_over_p, std::span(chosen).first(leaves), window, indices.data());
      for (size_t leaf = 0; leaf < leaves; ++leaf) {
        totals.sum += weights[leaf] * count(indices[leaf]);
        totals.weight += weights[leaf];
      }
    }
    return totals;
  });
}

}  // namespace gpuprimes::gourdon

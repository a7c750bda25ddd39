#include "wheel/host_blocks.hpp"

#include "core/instruction_sets.hpp"
#include "math/arithmetic/division.hpp"
#include "math/primality/big_primality.hpp"
#include "math/primality/strong_test.hpp"
#include "math/primality/wide_primality.hpp"
#include "wheel/big_members.hpp"

namespace gpuprimes::wheel {
namespace {

constexpr size_t kTestedTogether = 4;
constexpr size_t kCandidatesAtOnce = 1024;
constexpr uint64_t kRowsBetweenStops = 64 * kKiB;

// Fermat's test to base 2. The numbers advance together, so that the processor overlaps their
// multiplications.
template <typename Word>
std::array<bool, kTestedTogether> pass_together(const std::array<Word, kTestedTogether>& numbers) {
  const std::array<Montgomery<Word>, kTestedTogether> rings{Montgomery(numbers[0]), Montgomery(numbers[1]),
                                                            Montgomery(numbers[2]), Montgomery(numbers[3])};
  std::array<Word, kTestedTogether> powers{};
  for (size_t i = 0; i < kTestedTogether; ++i) powers[i] = rings[i].one();
  for (int bit = bit_length(std::ranges::max(numbers)) - 1; bit >= 0; --bit) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kTestedTogether; ++i)
      powers[i] = rings[i].multiply(
          powers[i], rings[i].add(powers[i], powers[i] & (0 - ((numbers[i] - 1) >> bit & 1U))));
  }
  std::array<bool, kTestedTogether> verdicts{};
  for (size_t i = 0; i < kTestedTogether; ++i) verdicts[i] = powers[i] == rings[i].one();
  return verdicts;
}

class ColumnSieve {
 public:
  ColumnSieve(const Block& block, const Plan& plan, const Layout& layout, const StopCheck& check_stop)
      : block_(block),
        plan_(plan),
        layout_(layout),
        check_stop_(check_stop),
        largest_member_(block.largest_member()),
        first_(wrapped_u128(block.starts.first)),
        modulus_(wrapped_u128(block.modulus)),
        words_(divide_up(plan.rows, kHostStripRows) * kHostStripRows),
        places_(layout.table_starts.size()),
        every_(block.intervals.every),
        classes_(block.intervals.classes),
        found_{.by_interval = std::vector<uint64_t>(block.intervals.cells())} {
    for (size_t i = 0; i < places_.size(); ++i)
      strip_steps_.push_back(kHostStripRows % layout.primes[i].prime);
  }

  Found run() {
    uint64_t rows_done = 0;
    for (uint64_t first_bit = 0; first_bit <= layout_.length; first_bit += 32 * plan_.rows) {
      for (const uint64_t high : layout_.high_classes) {
        for (const uint64_t low : layout_.low_classes) {
          const uint64_t start = std::min(low + high, low + high - layout_.wheel);
          const uint64_t bits =
              std::min(layout_.length + (start < layout_.rest ? 1 : 0) - first_bit, 32 * plan_.rows);
          if (bits != 0) sieve(start, checked_u32(first_bit), checked_u32(bits));
          if ((rows_done += words_.size()) < kRowsBetweenStops) continue;
          rows_done = 0;
          check_stop_();
        }
      }
    }
    test_candidates();
    return std::move(found_);
  }

 private:
  void sieve(uint64_t start, uint32_t first_bit, uint32_t bits) {
    const size_t rows = divide_up(bits, 64) * 2;
    with_best_instructions([&] { join_tables(start, first_bit / 32, rows); });
    with_best_instructions([&] { mark(start, first_bit, bits); });
    if (bits % 32 != 0) words_[bits / 32] |= ~0U << bits % 32;
    if (32 * rows - bits >= 32) words_[rows - 1] = ~0U;
    if (!plan_.needs_tests && block_.detail == Detail::count) {
      found_.count += with_best_instructions([&] {
        uint64_t count = 0;
        for (size_t row = 0; row < rows; row += 2) count += count_bits(survivors_at(row));
        return count;
      });
      return;
    }
    if (!plan_.needs_tests && block_.detail == Detail::by_interval &&
        layout_.stride % block_.intervals.classes == 0)
      return with_best_instructions([&] { count_by_interval(start + layout_.stride * first_bit, rows); });
    for (size_t row = 0; row < rows; row += 2) {
      for (uint64_t left = survivors_at(row); left != 0; left &= left - 1)
        candidates_.push_back(start + u128{layout_.stride} * (first_bit + 32 * row +
                                                              static_cast<uint64_t>(std::countr_zero(left))));
      if (candidates_.size() >= kCandidatesAtOnce) test_candidates();
    }
  }

  [[nodiscard]] uint64_t place_of(uint64_t offset) const {
    return block_.intervals.phase + low_half(modulus_) * offset;
  }

  [[nodiscard]] uint64_t cell_of(uint64_t interval, uint64_t offset) const {
    return interval * block_.intervals.classes + classes_.residue_of(block_.intervals.first_class + offset);
  }

  // For a column that is all in one class.
  void count_by_interval(uint64_t first_offset, size_t rows) {
    const uint64_t first_place = place_of(first_offset);
    const uint64_t step = low_half(modulus_) * layout_.stride;
    const Modulus steps(step);
    uint64_t cell = 0;
    uint64_t end_bit = 0;  // of its interval
    for (size_t row = 0; row < rows; row += 2) {
      found_.count += count_bits(survivors_at(row));
      for (uint64_t left = survivors_at(row); left != 0;) {
        if (const uint64_t bit = 32 * row + static_cast<uint64_t>(std::countr_zero(left)); bit >= end_bit) {
          const uint64_t interval = every_.quotient_of(first_place + step * bit);
          cell = cell_of(interval, first_offset);
          end_bit = steps.quotient_of((interval + 1) * block_.intervals.every - 1 - first_place) + 1;
        }
        const uint64_t later = end_bit - 32 * row < 64 ? left & kMax64 << (end_bit - 32 * row) : 0;
        found_.by_interval[cell] += count_bits(left ^ later);
        left = later;
      }
    }
  }

  void keep_matches() {
    found_.add(block_.detail, candidates_);
    if (block_.detail != Detail::by_interval) return;
    for (const u128 offset : candidates_)
      ++found_.by_interval[cell_of(every_.quotient_of(place_of(low_half(offset))), low_half(offset))];
  }

  /// Of this row and the next.
  [[nodiscard]] uint64_t survivors_at(size_t row) const {
    return ~(words_[row] | uint64_t{words_[row + 1]} << 32U);
  }

  void join_tables(uint64_t start, uint32_t first_word, size_t rows) {
    for (size_t i = 0; i < places_.size(); ++i) places_[i] = phase_of(layout_.primes[i], start, first_word);
    for (size_t row = 0; row < rows; row += kHostStripRows) {
      std::array<uint32_t, kHostStripRows> strip{};
      for (size_t first = 0; first < places_.size(); first += TABLE_BATCH) {
        std::array<const uint32_t*, TABLE_BATCH> from{};
        for (size_t i = first; i < first + TABLE_BATCH; ++i) {
          from[i - first] = &layout_.tables[layout_.table_starts[i] + places_[i]];
          places_[i] += strip_steps_[i];
          places_[i] = std::min(places_[i], places_[i] - layout_.primes[i].prime);
        }
        for (size_t i = 0; i < kHostStripRows; ++i)
          strip[i] |= from[0][i] | from[1][i] | from[2][i] | from[3][i] | from[4][i] | from[5][i] |
                      from[6][i] | from[7][i];
      }
      std::ranges::copy(strip, &words_[row]);
    }
  }

  // A loop whose length seldom changes is well predicted, so the last hit, which may miss, sets a bit or
  // none.
  void mark(uint64_t start, uint32_t first_bit, uint32_t bits) {
    uint32_t* const words = words_.data();
    const uint32_t* root = layout_.roots.data();
    const size_t members = block_.pattern().size();
    for (const WheelPrime q : layout_.column_primes()) {
      const uint32_t phase = phase_of(q, start, first_bit);
      const uint32_t sure_hits = *root++;
      for (const uint32_t* const end = root + members; root != end; ++root) {
        uint32_t bit = steps_to_root(*root, phase, q.prime);
        for (uint32_t hit = 0; hit < sure_hits; ++hit, bit += q.prime) words[bit / 32] |= 1U << bit % 32;
        const bool hits = bit < bits;
        words[hits ? bit / 32 : bit % 128] |= static_cast<uint32_t>(hits) << bit % 32;
      }
    }
  }

  [[nodiscard]] u128 small_member(LinearForm form, u128 offset) const {
    return member_at(form, first_ + modulus_ * offset);
  }

  template <typename Word>
  void keep_passing(LinearForm form) {
    size_t kept = 0;
    for (size_t first = 0; first < candidates_.size(); first += kTestedTogether) {
      const size_t count = std::min(kTestedTogether, candidates_.size() - first);
      std::array<Word, kTestedTogether> numbers{};
      for (size_t i = 0; i < kTestedTogether; ++i)
        numbers[i] = static_cast<Word>(small_member(form, candidates_[first + i % count]));
      const std::array<bool, kTestedTogether> verdicts =
          with_best_instructions([&] { return pass_together(numbers); });
      for (size_t i = 0; i < count; ++i) {
        if (verdicts[i]) candidates_[kept++] = candidates_[first + i];
      }
    }
    candidates_.resize(kept);
  }

  void test_candidates() {
    if (plan_.needs_tests && is_big(largest_member_)) {
      keep_big_matches_on_host(block_.pattern(), std::bind_front(&Block::start_at, &block_),
                               largest_member_.bits(), check_stop_, candidates_);
    } else if (plan_.needs_tests) {
      check_stop_();
      for (const LinearForm form : block_.pattern())
        largest_member_.fits_word() ? keep_passing<uint64_t>(form) : keep_passing<u128>(form);
      for (const LinearForm form : block_.pattern())
        std::erase_if(candidates_, [&](u128 offset) { return !is_wide_prime(small_member(form, offset)); });
    }
    keep_matches();
    candidates_.clear();
  }

  const Block& block_;
  const Plan& plan_;
  const Layout& layout_;
  const StopCheck& check_stop_;
  Integer largest_member_;
  u128 first_;  ///< These two are modulo 2^128.
  u128 modulus_;
  std::vector<uint32_t> words_;
  std::vector<uint32_t> places_;
  std::vector<uint32_t> strip_steps_;
  std::vector<u128> candidates_;
  Modulus every_;
  Modulus classes_;
  Found found_;
};

}  // namespace

Found search_on_host(const Block& block, const Plan& plan, const Layout& layout,
                     const StopCheck& check_stop) {
  ASSERT(plan.spread_bits == 0);
  return ColumnSieve(block, plan, layout, check_stop).run();
}

}  // namespace gpuprimes::wheel

#include "scan/tally/word_counts.hpp"

#include <numeric>

#include "core/instruction_sets.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kWordSpan = PrimeBitmap::kWordSpan;
constexpr size_t kMostClasses = 8;

struct ClassBits {
  uint64_t residue = 0;
  uint64_t bits = 0;
};

/// Any that are left over have no bits.
template <size_t Count>
std::array<ClassBits, Count> classes_in_words(uint64_t base, uint64_t classes) {
  std::array<uint64_t, kWordSpan> bits{};
  for (uint64_t bit = 0; bit < 64; ++bit)
    bits[(base % classes + candidate(bit)) % classes] |= uint64_t{1} << bit;
  std::array<ClassBits, Count> found{};
  for (size_t residue = 0, used = 0; residue < classes; ++residue) {
    if (bits[residue] != 0) found.at(used++) = {residue, bits[residue]};
  }
  return found;
}

template <size_t Count>
void add_counts(const PrimeBitmap& bitmap, Range within, uint64_t first_width, uint64_t step,
                uint64_t classes, uint64_t* counts) {
  with_best_instructions([=, &bitmap, wanted = classes_in_words<Count>(bitmap.base(), classes)] {
    const uint64_t last = within.last - bitmap.base();
    const uint64_t first = within.first - bitmap.base();
    uint64_t word = first / kWordSpan;
    uint64_t uncounted = bitmap.word(word) & ~PrimeBitmap::kBitsBelow[first % kWordSpan];
    uint64_t* interval = counts;
    for (uint64_t end = first + std::min(first_width - 1, last - first);;
         end += std::min(step, last - end), interval += classes) {
      std::array<uint64_t, Count> found{};
      const auto count = [&](uint64_t bits) {
        for (size_t i = 0; i < Count; ++i) found[i] += count_bits(Count == 1 ? bits : bits & wanted[i].bits);
      };
      for (; word < end / kWordSpan; uncounted = bitmap.word(++word)) count(uncounted);
      const uint64_t through_end = PrimeBitmap::kBitsBelow[end % kWordSpan + 1];
      count(uncounted & through_end);
      uncounted &= ~through_end;
      for (size_t i = 0; i < Count; ++i) interval[wanted[i].residue] += found[i];
      if (end == last) return;
    }
  });
}

}  // namespace

bool counts_by_words(uint64_t classes) {
  if (kWordSpan % classes != 0) return false;
  size_t coprime = 0;
  for (uint64_t residue = 0; residue < classes; ++residue)
    coprime += std::gcd(residue, classes) == 1 ? 1U : 0U;
  return coprime <= kMostClasses;
}

void add_word_counts(const PrimeBitmap& bitmap, Range within, uint64_t first_width, uint64_t step,
                     uint64_t classes, uint64_t* counts) {
  ASSERT(within.first >= 7 && first_width != 0 && (step != 0 || first_width >= width(within)) &&
         counts_by_words(classes));
  (classes == 1 ? add_counts<1> : add_counts<kMostClasses>)(bitmap, within, first_width, step, classes,
                                                            counts);
}

}  // namespace gpuprimes

// One program for every processor: a hot loop is compiled once for each instruction set, and the best that
// the processor has is chosen when it runs. On 64-bit ARM the baseline already has NEON.
#pragma once

#include <bit>
#include <vector>

#include "core/integers.hpp"

namespace gpuprimes {

enum class InstructionSet { baseline, avx2, avx512 };

/// Those that this processor has, in ascending order.
std::vector<InstructionSet> usable_instruction_sets();
/// The one in use, which is at first the best.
InstructionSet instruction_set();
/// For tests, which run every variant.
void use_instruction_set(InstructionSet set);

namespace variants {

template <typename Work>
[[gnu::flatten, gnu::noinline]] auto for_baseline(const Work& work) {
  return work();
}

#ifdef __x86_64__
template <typename Work>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] auto for_avx2(const Work& work) {
  return work();
}

template <typename Work>
[[gnu::flatten, gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi,bmi2,popcnt")]] auto for_avx512(
    const Work& work) {
  return work();
}
#endif

}  // namespace variants

/// Calls `work`. It is compiled into each variant with all that it calls and whose source is at hand, so it
/// should be little more than a loop.
template <typename Work>
auto with_best_instructions(const Work& work) {
#ifdef __x86_64__
  const InstructionSet set = instruction_set();
  if (set == InstructionSet::avx512) return variants::for_avx512(work);
  if (set == InstructionSet::avx2) return variants::for_avx2(work);
#endif
  return variants::for_baseline(work);
}

/// Compilers know this for what it is, and make it one instruction where there is one. Elsewhere it is twice
/// as fast as the library call that std::popcount becomes.
inline uint64_t count_bits(uint64_t bits) {
  bits -= bits >> 1U & 0x5555555555555555U;
  bits = (bits & 0x3333333333333333U) + (bits >> 2U & 0x3333333333333333U);
  return ((bits + (bits >> 4U)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56U;
}

}  // namespace gpuprimes

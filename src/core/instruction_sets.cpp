#include "core/instruction_sets.hpp"

#include <atomic>

namespace gpuprimes {
namespace {

InstructionSet fastest() {
  const InstructionSet widest = usable_instruction_sets().back();
#ifdef __x86_64__
  // The processors that have AVX-512 but not yet this slow their clock for it, and lose more than they gain.
  if (widest == InstructionSet::avx512 && !__builtin_cpu_supports("avx512vbmi2")) return InstructionSet::avx2;
#endif
  return widest;
}

std::atomic<InstructionSet>& in_use() {
  static std::atomic<InstructionSet> set = fastest();
  return set;
}

}  // namespace

std::vector<InstructionSet> usable_instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::baseline};
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
    return sets;
  sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    sets.push_back(InstructionSet::avx512);
#endif
  return sets;
}

InstructionSet instruction_set() { return in_use().load(std::memory_order_relaxed); }

void use_instruction_set(InstructionSet set) {
  ASSERT(set <= usable_instruction_sets().back());
  in_use() = set;
}

}  // namespace gpuprimes

// The hard leaves, D. src/summatory/term_d.hpp explains the steps.
// Every p is below 2^16. `results` holds a 128-bit sum, and then a 64-bit weight and count of survivors for
// each step.
#include "common/division.cl"
#include "common/launch.cl"
#include "summatory/cofactors.cl"
#include "summatory/counted_sieve.cl"
#include "summatory/group_sum.cl"
#include "summatory/leaves.h"

#define STAGED_STEPS (SEGMENT_WORDS / 64)

// A step within one segment. The divisions that this takes are done for many steps at once.
typedef struct {
  ulong x_over_p;
  Cofactors cofactors;
  uint p;
  uint phase;
  int weight;
  uint survivors;
} StagedStep;

static inline StagedStep prepare_step(HardStep step, ulong first, ulong end, __global const PiWord* pi,
                                      uint y) {
  const uint p = (uint)step.p;
  StagedStep staged = {step.x_over_p, {0, 0, 0}, p, 8 * divide(first / WORD_SPAN * 4, p).remainder, 0, 0};
  const ulong above = max((ulong)step.above, step.x_over_p / end);
  const ulong through = min((ulong)step.through, step.x_over_p / first);
  if (above >= through) return staged;
  if (through > p * p) {
    const Cofactors candidates = {candidates_through((uint)above), candidates_through((uint)through), p};
    staged.cofactors = candidates;
  } else {
    const Cofactors primes = {primes_through(pi, min((uint)above, y)),
                              primes_through(pi, min((uint)through, y)), 0};
    staged.cofactors = primes;
  }
  return staged;
}

// How many steps can have leaves from `first` on. Later segments of a launch need fewer than its first.
static inline uint steps_from(ulong first, __global const HardStep* steps, uint step_count) {
  uint count = 0;
  for (uint stride = 0x80000000u >> clz(step_count | 1); stride != 0; stride /= 2) {
    const uint last = count + stride - 1;
    if (last < step_count && steps[last].x_over_p >= steps[last].p * first) count += stride;
  }
  return count;
}

// The group of unit g takes the numbers from bounds[g] to just below bounds[g + 1]. Its leaves count from its
// own start, and it leaves a record for each step.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sieve_hard_leaves(
    __global const ulong* restrict bounds, __global const HardStep* restrict steps, uint step_count,
    __global const uint* restrict presieved, __global const uint* restrict primes,
    __global const PiWord* restrict pi, uint y, __global const ushort* restrict factors,
    __global StepRecord* restrict records, __global ulong* results, Slice slice, __global uint* stamp) {
  __local uint4 storage[SIEVE_WORDS / 4];
  __local StagedStep staged[STAGED_STEPS];
  __local uint scratch[4];
  __local uint* sieve = (__local uint*)storage;
  const uint item = (uint)get_local_id(0);
  const ulong first = bounds[group_unit(slice)];
  const ulong end = bounds[group_unit(slice) + 1];
  const uint lead = (uint)(first % WORD_SPAN);
  const ulong base = first - lead;
  const uint candidates = candidates_through((uint)(end - 1 - base));
  records += group_unit(slice) * step_count;
  start_sieve(sieve, presieved, base / WORD_SPAN, lead == 0 ? 0 : candidates_through(lead - 1));

  long sum = 0;
  const uint needed = steps_from(first, steps, step_count);
  for (uint step = 0; step < needed; ++step) {
    const uint slot = step % STAGED_STEPS;
    if (slot == 0) {
      for (uint s = item; s < min(needed - step, STAGED_STEPS); s += GROUP_SIZE)
        staged[s] = prepare_step(steps[step + s], first, end, pi, y);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const Cofactors cofactors = staged[slot].cofactors;
    const ulong x_over_p = staged[slot].x_over_p;
    const uint p = staged[slot].p;
    const uint phase = staged[slot].phase;
    int weight = 0;
    for (uint i = cofactors.begin + item; i < cofactors.end; i += GROUP_SIZE) {
      const Cofactor leaf = cofactor_at(i, cofactors.threshold, primes, factors);
      if (leaf.minus_mu == 0) continue;
      const uint offset = (uint)(divide(x_over_p, leaf.m).quotient - base);
      sum += leaf.minus_mu * (int)survivors_before(sieve, candidates_through(offset));
      weight += leaf.minus_mu;
    }
    if (weight != 0) atomic_add(&staged[slot].weight, weight);
    if (item == GROUP_SIZE - 1) staged[slot].survivors = survivors_before(sieve, candidates);
    barrier(CLK_LOCAL_MEM_FENCE);

    cross_off_multiples(sieve, candidates, p, phase);
    if (slot == STAGED_STEPS - 1 || step == needed - 1) {
      // Each work-item reads just the slots that it stages next.
      for (uint s = item; s <= slot; s += GROUP_SIZE) {
        const StepRecord record = {staged[s].weight, staged[s].survivors};
        records[step - slot + s] = record;
      }
    }
  }
  const StepRecord nothing = {0, 0};
  for (uint s = needed + item; s < step_count; s += GROUP_SIZE) records[s] = nothing;
  add_group_sum(results, scratch, (ulong)sum);
  sign_stamp(stamp);
}

// A group joins JOINED_STEPS steps, each cut into STRETCHES of segments.
#define STRETCHES (GROUP_SIZE < JOIN_STRETCHES ? GROUP_SIZE : JOIN_STRETCHES)
#define JOINED_STEPS (GROUP_SIZE / STRETCHES)

// Adds to the sum what each segment's leaves lack, which is the survivors of the segments before it.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void join_segments(
    __global const StepRecord* restrict records, uint segments, uint step_count, __global ulong2* results,
    Slice slice, __global uint* stamp) {
  __local ulong2 stretches[GROUP_SIZE];
  __local uint scratch[4];
  const uint item = (uint)get_local_id(0);
  const uint step = group_unit(slice) * JOINED_STEPS + item % JOINED_STEPS;
  const uint stretch = item / JOINED_STEPS;
  const uint last = step < step_count ? segments * (stretch + 1) / STRETCHES : 0;

  ulong sum = 0;
  ulong2 own = (ulong2)(0);  // weight, survivors
  for (uint segment = segments * stretch / STRETCHES; segment < last; ++segment) {
    const StepRecord record = records[(size_t)segment * step_count + step];
    sum += (ulong)(long)record.weight * own.y;
    own += (ulong2)((ulong)(long)record.weight, (ulong)record.survivors);
  }
  stretches[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);

  ulong2 before = (ulong2)(0);
  for (uint earlier = item % JOINED_STEPS; earlier < item; earlier += JOINED_STEPS)
    before += stretches[earlier];
  if (stretch == STRETCHES - 1 && step < step_count) results[1 + step] = before + own;
  add_group_sum((__global ulong*)results, scratch, sum + own.x * before.y);
  sign_stamp(stamp);
}

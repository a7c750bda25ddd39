// The hard leaves, D. src/gourdon/hard_leaves.hpp explains the steps.
// `results` holds a 128-bit sum, and then a 64-bit weight and count of survivors for each step.
#include "common/division.cl"
#include "common/stamp.cl"
#include "gourdon/cofactors.cl"
#include "gourdon/counted_sieve.cl"
#include "gourdon/group_sum.cl"

#define STAGED_STEPS (SEGMENT_WORDS / 64)

typedef struct {
  ulong x_over_p;
  ulong p;
  uint above;
  uint through;
} Step;

// A step within one segment. The divisions that this takes are done for many steps at once.
typedef struct {
  ulong x_over_p;
  Cofactors cofactors;
  uint p;
  uint phase;
  int weight;
  uint survivors;
} StagedStep;

static inline StagedStep stage(Step step, ulong first, ulong end, __global const uint2* pi, uint y) {
  const uint p = (uint)step.p;
  StagedStep staged = {step.x_over_p, {0, 0, 0}, p, 8 * divide(first / 120 * 4, p).remainder, 0, 0};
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
static inline uint steps_from(ulong first, __global const Step* steps, uint step_count) {
  uint count = 0;
  for (uint stride = 4096; stride != 0; stride /= 2) {  // there are 6542 primes below 2^16
    const uint last = count + stride - 1;
    if (last < step_count && steps[last].x_over_p >= steps[last].p * first) count += stride;
  }
  return count;
}

// Group g takes the numbers from bounds[g] to just below bounds[g + 1]. Its leaves count from its own
// start, and it leaves a record (weight, survivors) for each step.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sieve_hard_leaves(
    __global const ulong* restrict bounds, __global const Step* restrict steps, uint step_count,
    __global const uint* restrict patterns, __global const uint* restrict primes,
    __global const uint2* restrict pi, uint y, __global const ushort* restrict factors,
    __global int2* restrict records, __global uint* results, __global uint* stamp) {
  __local uint4 storage[SIEVE_WORDS / 4];
  __local StagedStep staged[STAGED_STEPS];
  __local uint scratch[4];
  __local uint* sieve = (__local uint*)storage;
  const uint item = (uint)get_local_id(0);
  const ulong first = bounds[get_group_id(0)];
  const ulong end = bounds[get_group_id(0) + 1];
  const uint lead = (uint)(first % 120);
  const ulong base = first - lead;
  const uint candidates = candidates_through((uint)(end - 1 - base));
  records += get_group_id(0) * step_count;
  start_sieve(sieve, patterns, base / 120, lead == 0 ? 0 : candidates_through(lead - 1));

  long sum = 0;
  const uint needed = steps_from(first, steps, step_count);
  for (uint step = 0; step < needed; ++step) {
    const uint slot = step % STAGED_STEPS;
    if (slot == 0) {
      for (uint s = item; s < min(needed - step, STAGED_STEPS); s += GROUP_SIZE)
        staged[s] = stage(steps[step + s], first, end, pi, y);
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
      for (uint s = item; s <= slot; s += GROUP_SIZE)
        records[step - slot + s] = (int2)(staged[s].weight, (int)staged[s].survivors);
    }
  }
  for (uint s = needed + item; s < step_count; s += GROUP_SIZE) records[s] = (int2)(0);
  add_group_sum(results, scratch, (ulong)sum);
  sign_stamp(stamp);
}

// A group joins JOINED_STEPS steps, each cut into SLICES stretches of segments.
#define SLICES (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define JOINED_STEPS (GROUP_SIZE / SLICES)

// Adds to the sum what each segment's leaves lack, which is the survivors of the segments before it.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void join_segments(
    __global const int2* restrict records, uint segments, uint step_count, __global ulong2* results,
    __global uint* stamp) {
  __local ulong2 slices[GROUP_SIZE];
  __local uint scratch[4];
  const uint item = (uint)get_local_id(0);
  const uint step = (uint)get_group_id(0) * JOINED_STEPS + item % JOINED_STEPS;
  const uint slice = item / JOINED_STEPS;
  const uint last = step < step_count ? segments * (slice + 1) / SLICES : 0;

  ulong sum = 0;
  ulong2 own = (ulong2)(0);  // weight, survivors
  for (uint segment = segments * slice / SLICES; segment < last; ++segment) {
    const ulong2 record = as_ulong2(convert_long2(records[(size_t)segment * step_count + step]));
    sum += record.x * own.y;
    own += record;
  }
  slices[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);

  ulong2 before = (ulong2)(0);
  for (uint earlier = item % JOINED_STEPS; earlier < item; earlier += JOINED_STEPS) before += slices[earlier];
  if (slice == SLICES - 1 && step < step_count) results[1 + step] = before + own;
  add_group_sum((__global uint*)results, scratch, sum + own.x * before.y);
  sign_stamp(stamp);
}

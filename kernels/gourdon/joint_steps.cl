// Many steps of D at once. A large prime has so few multiples and leaves in a segment that a group that took
// one step after another would mostly wait.
//
// All the surviving multiples of the primes, their hits, are listed and crossed off together. A number that
// several primes hit belongs to the smallest. A leaf then counts what survives all the steps, and adds the
// hits before it of its own step and the later ones.
//
// A hit is a word: the candidate's index, a spare bit, and then 63 less its step among the joint ones.
#pragma once
#include "gourdon/cofactors.cl"
#include "gourdon/counted_sieve.cl"

#define MOST_HITS (BLOCKS < 32 * GROUP_SIZE ? BLOCKS : 32 * GROUP_SIZE)
#define INDEX_BITS 17
#define INDEX_MASK ((1u << INDEX_BITS) - 1)
#define STEP_SHIFT 18
#define NO_HIT INDEX_MASK  // above every index
// A step with more leaves than this goes alone. They keep the group busy anyway, and comparing them with the
// hits would cost more than it saves.
#define MOST_LEAVES_EACH 128
#define MOST_PAIRS 16384  // of a leaf and a hit

typedef struct {
  uint4 hits[MOST_HITS / 4];
  uint hits_so_far;  // these two only grow, which saves clearing them between barriers
  uint clashes_so_far;
} HitList;

static inline uint step_of_hit(uint hit) { return 63 - (hit >> STEP_SHIFT); }

// How many of the `available` steps to take together. 1 means that the first goes alone.
LOCAL_HELPER uint joint_step_count(__local const StagedStep* steps, uint available, uint candidates) {
  // A strand's multiples must fit a word. Up to 0.4 of them survive.
  if (GROUP_SIZE == 1 || steps[0].p <= candidates / 256) return 1;
  const float hits_each = 0.4f * (float)(candidates + 1) * reciprocal_of(steps[0].p);
  uint count = min(available, (uint)(MOST_HITS * reciprocal_of_real(hits_each)));
  for (; count > 1; count = (count + 1) / 2) {
    const uint leaves = steps[count].earlier - steps[0].earlier;
    if (leaves <= MOST_LEAVES_EACH * count && (float)(leaves * count) * hits_each <= MOST_PAIRS) break;
  }
  return max(count, 1u);
}

// Changes nothing but the list. The count may exceed what that holds.
LOCAL_HELPER void list_hits(__local const uint* sieve, uint candidates, __local const StagedStep* steps,
                            uint count, __local HitList* list, uint hits_before) {
  for (uint job = (uint)get_local_id(0); job < 8 * count; job += GROUP_SIZE) {
    const uint p = steps[job / 8].p;
    const uint first = first_multiple(p, steps[job / 8].phase, job % 8);
    uint surviving = 0;
    for (uint index = first, lap = 0; index < candidates; index += 8 * p, ++lap)
      surviving |= (sieve[index / 32] >> index % 32 & 1) << lap;
    if (surviving == 0) continue;
    for (uint at = atomic_add(&list->hits_so_far, popcount(surviving)) - hits_before;
         surviving != 0 && at < MOST_HITS; ++at)
      ((__local uint*)list->hits)[at] = (63 - job / 8) << STEP_SHIFT | (first + 8 * p * take_bit(&surviving));
  }
}

// Crosses off the listed hits. A hit whose number is already gone is a clash, and is noted, as its place in
// the list and its index, in the memory that will hold the blocks' starts. Returns a bit for each of this
// work-item's hits that did not clash.
LOCAL_HELPER uint cross_off_hits(__local uint* sieve, __local StagedStep* steps, __local HitList* list,
                                 uint hit_count, uint clashes_before) {
  __local uint* hits = (__local uint*)list->hits;
  const uint item = (uint)get_local_id(0);
  uint won = 0;
  for (uint at = item; at < hit_count; at += GROUP_SIZE) {
    const uint index = hits[at] & INDEX_MASK;
    atomic_inc(&steps[step_of_hit(hits[at])].taken);
    if (cross_off_candidate(sieve, index) != 0) {
      won |= 1u << at / GROUP_SIZE;
    } else {
      sieve[BLOCK_STARTS + atomic_inc(&list->clashes_so_far) - clashes_before] = at << 17 | index;
    }
  }
  for (uint at = hit_count + item; at < (hit_count + 3) / 4 * 4; at += GROUP_SIZE) hits[at] = NO_HIT;
  return won;
}

// Whoever crossed a number off strikes out all of its hits but the earliest step's.
LOCAL_HELPER void settle_clashes(__local const uint* sieve, __local StagedStep* steps, __local HitList* list,
                                 uint won, uint clashes) {
  __local uint* hits = (__local uint*)list->hits;
  while (won != 0) {
    uint owner = (uint)get_local_id(0) + GROUP_SIZE * take_bit(&won);
    const uint index = hits[owner] & INDEX_MASK;
    for (uint i = 0; i < clashes; ++i) {
      const uint clash = sieve[BLOCK_STARTS + i];
      if ((clash & INDEX_MASK) != index) continue;
      const bool is_earlier = hits[clash >> 17] > hits[owner];
      const uint struck = is_earlier ? owner : clash >> 17;
      owner = is_earlier ? clash >> 17 : owner;
      atomic_dec(&steps[step_of_hit(hits[struck])].taken);
      hits[struck] = NO_HIT;
    }
  }
}

// Of the hits in every `stride`th quartet from `first` on: those before the index, from this step on. One
// subtraction compares both fields, and leaves the bit above each set if it did not borrow.
LOCAL_HELPER uint hits_before_leaf(__local const HitList* list, uint hit_count, uint first, uint stride,
                                   uint index, uint step) {
  const uint guards = (INDEX_MASK + 1) | 64 << STEP_SHIFT;
  const uint key = guards + ((63 - step) << STEP_SHIFT) + index - 1;
  uint count = 0;
#pragma unroll 2
  for (uint quartet = first; 4 * quartet < hit_count; quartet += stride) {
    const uint4 left = key - list->hits[quartet];
    const uint4 both = left & left >> (STEP_SHIFT + 6 - INDEX_BITS) & (1u << INDEX_BITS);
    count += both.x + both.y + both.z + both.w;
  }
  return count >> INDEX_BITS;
}

// Returns this work-item's share of the leaves' sum. Where there are few, several work-items take the same
// leaf, and share its hits.
LOCAL_HELPER long add_joint_leaves(__local const uint* sieve, ulong base, __local StagedStep* steps,
                                   uint count, __local const HitList* list, uint hit_count,
                                   __global const uint* half_primes, __global const ushort* factors) {
  const uint item = (uint)get_local_id(0);
  const uint end = steps[count].earlier;
  long sum = 0;
  for (uint next = steps[0].earlier; next < end; next += GROUP_SIZE) {
    const uint sharing_bits = clz(min(end - next, (uint)GROUP_SIZE) - 1) - clz(GROUP_SIZE - 1);
    const uint leaf = next + (item >> sharing_bits);
    const uint share = item & ((1u << sharing_bits) - 1);
    if (leaf >= end) continue;
    uint step = 0;
#pragma unroll
    for (uint stride = STAGED_STEPS / 2; stride != 0; stride /= 2)
      step += steps[min(step + stride, count)].earlier <= leaf ? stride : 0;
    const Cofactors cofactors = steps[step].cofactors;
    const uint at = cofactors.begin + leaf - steps[step].earlier;
    const uint entry = cofactors.threshold == 0 ? 1 : factors[at];
    if (entry <= cofactors.threshold) continue;
    const ulong m = cofactors.threshold == 0 ? 2 * (ulong)half_primes[at] + 1 : wide_candidate(at);
    const int minus_mu = 2 * (int)(entry & 1) - 1;
    const uint index = candidates_through(offset_in_segment(steps[step].x_over_p, base, m));
    sum += minus_mu * (int)(hits_before_leaf(list, hit_count, share, 1u << sharing_bits, index, step) +
                            (share == 0 ? survivors_before(sieve, index) : 0));
    if (share == 0) atomic_add(&steps[step].weight, minus_mu);
  }
  return sum;
}

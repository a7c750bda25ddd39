// The terms that look their leaves up in a table of primes: A + C and B.
// `totals` holds two 128-bit numbers, the leaves' sum and their weight. Only the low halves matter.
#include "common/division.cl"
#include "common/stamp.cl"
#include "gourdon/cofactors.cl"
#include "gourdon/group_sum.cl"
#include "gourdon/pi_table.cl"
#include "reduce/tile.cl"

#define TILE_WORDS (TILE_RUNS * RUN_WORDS)

// One group to a tile. starts[t] primes of the window come before tile t.
__kernel void build_pi_table(__global const uint4* restrict planes, uint rows,
                             __global const uint* restrict starts, __global uint2* restrict table,
                             __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  __local ushort in_run_before[TILE_WORDS + 2 * TILE_RUNS];  // padded, as the tile is
  __local uint run_counts[TILE_RUNS];
  __local uint run_starts[TILE_RUNS];
  const uint index = (uint)get_group_id(0);
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  load_tile(tile, planes, rows, index * TILE_ROWS);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint run = item; run < TILE_RUNS; run += items) {
    uint count = 0;
    for (uint word = run * RUN_WORDS; word < (run + 1) * RUN_WORDS; ++word) {
      in_run_before[word + 2 * run] = (ushort)count;
      count += popcount(tile[tile_slot(word)]);
    }
    run_counts[run] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint run = item; run < TILE_RUNS; run += items) {
    uint count = starts[index];
    for (uint earlier = 0; earlier < run; ++earlier) count += run_counts[earlier];
    run_starts[run] = count;
    if (run == TILE_RUNS - 1 && count + run_counts[run] != starts[index + 1]) report_fault(stamp);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint word = item; word < TILE_WORDS; word += items) {
    const uint run = word / RUN_WORDS;
    table[index * TILE_WORDS + word] =
        (uint2)(run_starts[run] + in_run_before[word + 2 * run], tile[tile_slot(word)]);
  }
  // Counting through the last number looks at the word after it.
  if (item == 0 && index + 1 == get_num_groups(0))
    table[(index + 1) * TILE_WORDS] = (uint2)(starts[index + 1], 0);
  sign_stamp(stamp);
}

// Each leaf is worth -mu(m) * scale * (pi(x_over_p / m) - lowered_by).
typedef struct {
  ulong x_over_p;
  Cofactors cofactors;
  uint scale;
  ulong lowered_by;
} LeafRun;

// A + C. The groups take turns at the runs, all of whose leaves lie within `last_offset` of the base.
__kernel void add_easy_leaves(__global const LeafRun* restrict runs, uint run_count,
                              __global const uint* restrict primes, __global const ushort* restrict factors,
                              __global const uint2* restrict table, uint base, uint last_offset,
                              __global uint* totals, __global uint* stamp) {
  __local uint scratch[8];
  ulong sum = 0;
  ulong weight = 0;
  uint farthest = 0;
  for (uint turn = (uint)get_group_id(0); turn < run_count; turn += (uint)get_num_groups(0)) {
    const LeafRun run = runs[turn];
    long run_sum = 0;
    int run_weight = 0;
    for (uint i = run.cofactors.begin + (uint)get_local_id(0); i < run.cofactors.end;
         i += (uint)get_local_size(0)) {
      const Cofactor leaf = cofactor_at(i, run.cofactors.threshold, primes, factors);
      if (leaf.minus_mu == 0) continue;
      const uint offset = (uint)divide(run.x_over_p, leaf.m).quotient - base;
      farthest = max(farthest, offset);
      run_sum += leaf.minus_mu * (int)primes_through(table, min(offset, last_offset));
      run_weight += leaf.minus_mu;
    }
    sum += run.scale * ((ulong)run_sum - (ulong)(long)run_weight * run.lowered_by);
    weight += run.scale * (ulong)(long)run_weight;
  }
  if (farthest > last_offset) report_fault(stamp);
  add_group_sum(totals, scratch, sum);
  add_group_sum(totals + 4, scratch + 4, weight);
  sign_stamp(stamp);
}

// B. `primes` are the eight planes of a window of p, and each x / p lies within `last_offset` of the base.
__kernel void add_large_prime_leaves(ulong x, __global const uint* restrict primes, uint primes_base,
                                     uint rows, __global const uint2* restrict table, ulong base,
                                     uint last_offset, __global uint* totals, __global uint* stamp) {
  __local uint scratch[8];
  ulong sum = 0;
  uint leaves = 0;
  // The planes go by row after row, so that neighbouring work-items look up neighbouring numbers.
  for (uint job = (uint)get_global_id(0); job < rows * 8 * ROW_WORDS; job += (uint)get_global_size(0)) {
    const uint plane = job / ROW_WORDS % 8;
    const uint word = job / (8 * ROW_WORDS) * ROW_WORDS + job % ROW_WORDS;
    for (uint bits = primes[plane * rows * ROW_WORDS + word]; bits != 0; ++leaves) {
      const uint p =
          primes_base + wheel_residue(plane) + 30 * (first_bit_of(word) + ROW_WORDS * take_bit(&bits));
      const ulong offset = divide(x, p).quotient - base;
      if (offset <= last_offset) {
        sum += primes_through(table, (uint)offset);
      } else {
        report_fault(stamp);
      }
    }
  }
  add_group_sum(totals, scratch, sum);
  add_group_sum(totals + 4, scratch + 4, leaves);
  sign_stamp(stamp);
}

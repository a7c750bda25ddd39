// Counts and sums of the matches in planes of any wheel, by interval and residue class.
//
// `totals` holds the intervals, and is added to.
// With a step of 0 there is one interval. Otherwise n is in interval (n - interval_origin) / step, and that
// difference fits 32 bits. A launch covers fewer than 2^32 bits, and classes <= MOST_CLASSES.
#include "common/local_helper.cl"
#include "common/stamp.cl"
#include "common/wide.cl"
#include "scan/tally.h"
#include "sieve/planes.cl"

#define BLOCK_ROWS 256u
#define LOCAL_BINS 2048u

typedef struct {
  __global ulong* totals;
  __local uint* bins;  // stands in for the counts in `totals` when `is_local`
  bool is_local;
  uint interval_size;  // in 64-bit words
} Bins;

LOCAL_HELPER void add_count(Bins bins, uint interval, uint residue, uint count) {
  const uint bin = interval * bins.interval_size + residue;
  if (bins.is_local) {
    atomic_add(&bins.bins[bin], count);
  } else {
    add_to_global_total(bins.totals + bin, (Wide)(count, 0));
  }
}

LOCAL_HELPER __global ulong* sum_of_interval(Bins bins, uint interval) {
  return bins.totals + ((interval + 1) * bins.interval_size - SUM_WORDS);
}

__kernel void tally(__global const uint* restrict planes, __global const uint* restrict plane_table,
                    uint first_plane, uint plane_count, uint rows, ulong base, uint wheel, uint classes,
                    ulong interval_origin, uint step, uint intervals, uint with_sums, __global ulong* totals,
                    __global uint* stamp) {
  __local uint local_bins[LOCAL_BINS];
  __local uint group_sum[4];
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  const Bins bins = {totals, local_bins, intervals * (classes + SUM_WORDS) <= LOCAL_BINS,
                     classes + SUM_WORDS};
  const uint bins_used = bins.is_local ? intervals * bins.interval_size : 0;
  for (uint bin = item; bin < bins_used; bin += items) local_bins[bin] = 0;
  for (uint word = item; word < 4; word += items) group_sum[word] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // The numbers in one column differ by multiples of 32 * wheel, so often they share a bin.
  const uint column_step = ROW_WORDS * wheel;
  const uint residue_step = column_step % classes;
  const bool column_is_one_bin = step == 0 && residue_step == 0;
  const uint team = min(items, ROW_WORDS);
  const uint plane_blocks = (rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
  Wide sum = (Wide)(0);
  uint sum_interval = 0;

  for (uint block = (uint)get_group_id(0); block < plane_count * plane_blocks;
       block += (uint)get_num_groups(0)) {
    const uint plane = block / plane_blocks;
    const uint first_row = block % plane_blocks * BLOCK_ROWS;
    const uint end_word = min(rows - first_row, BLOCK_ROWS) * ROW_WORDS;
    __global const uint* words = planes + (plane * rows + first_row) * ROW_WORDS;
    const ulong low =
        base + plane_residue(plane_table[first_plane + plane]) + (ulong)first_row * ROW_BITS * wheel;

    for (uint column = item % team; column < ROW_WORDS; column += team) {
      const uint first_word = item / team * ROW_WORDS + column;
      const uint word_step = items / team * ROW_WORDS;
      if (column_is_one_bin) {
        uint count = 0;
        uint sum_of_k = 0;
#pragma unroll 8
        for (uint word = first_word; word < end_word; word += word_step) {
          count += popcount(words[word]);
          if (with_sums) sum_of_k += sum_of_bits(word, words[word]);
        }
        add_count(bins, 0, classes == 1 ? 0 : (uint)((low + column * wheel) % classes), count);
        if (with_sums) sum = wide_add(wide_add(sum, wide_product(low, count)), wide_product(sum_of_k, wheel));
        continue;
      }
      for (uint word = first_word; word < end_word; word += word_step) {
        const ulong word_start = low + (ulong)first_bit_of(word) * wheel;
        const uint word_residue = (uint)(word_start % classes);
        for (uint bits = words[word]; bits != 0;) {
          const uint bit = take_bit(&bits);
          const ulong n = word_start + bit * column_step;
          const uint interval = step == 0 ? 0 : (uint)(n - interval_origin) / step;
          add_count(bins, interval, (word_residue + bit * residue_step) % classes, 1);
          if (!with_sums) continue;
          if (interval != sum_interval) {
            add_to_global_total(sum_of_interval(bins, sum_interval), sum);
            sum = (Wide)(0);
            sum_interval = interval;
          }
          sum = wide_add(sum, (Wide)(n, 0));
        }
      }
    }
  }

  if (sum_interval == 0) {
    add_to_local_total(group_sum, sum);
  } else {
    add_to_global_total(sum_of_interval(bins, sum_interval), sum);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = item; bin < bins_used; bin += items) {
    add_to_global_total(totals + bin, (Wide)(local_bins[bin], 0));
  }
  if (item == 0) add_to_global_total(sum_of_interval(bins, 0), read_local_total(group_sum));
  sign_stamp(stamp);
}

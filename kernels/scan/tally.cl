// Counts and sums of the matches in planes of any wheel, by interval and residue class.
//
// `totals` holds the intervals, and is added to. A bin is one of its 64-bit words.
// With a step of 0 there is one interval. Otherwise n is in interval (n - interval_origin) / step, and that
// difference fits 63 bits. A launch covers fewer than 2^32 bits, and classes <= MOST_CLASSES.
#include "common/division.cl"
#include "common/launch.cl"
#include "common/local_helper.cl"
#include "common/wide.cl"
#include "scan/tally.h"
#include "sieve/planes.cl"

#define LOCAL_BINS 2048u

// A group gathers the bins that it meets most in local memory, and adds them to the totals at its end.
typedef struct {
  __global ulong* totals;
  __local uint* gathered;  // two words for each bin
  uint first_gathered;
  uint gathered_count;
  uint interval_size;  // in bins
} Bins;

LOCAL_HELPER void clear_gathered(Bins bins) {
  for (uint word = (uint)get_local_id(0); word < 2 * bins.gathered_count; word += (uint)get_local_size(0))
    bins.gathered[word] = 0;
}

LOCAL_HELPER void pass_on_gathered(Bins bins) {
  for (uint bin = (uint)get_local_id(0); bin < bins.gathered_count; bin += (uint)get_local_size(0)) {
    const ulong value = upsample(bins.gathered[2 * bin + 1], bins.gathered[2 * bin]);
    add_to_global_total(bins.totals + bins.first_gathered + bin, (Wide)(value, 0));
  }
}

LOCAL_HELPER void add_count(Bins bins, uint interval, uint residue, uint count) {
  const uint bin = interval * bins.interval_size + residue;
  if (bin - bins.first_gathered < bins.gathered_count) {
    atomic_add(&bins.gathered[2 * (bin - bins.first_gathered)], count);
  } else {
    add_to_global_total(bins.totals + bin, (Wide)(count, 0));
  }
}

LOCAL_HELPER void add_sum(Bins bins, uint interval, Wide sum) {
  const uint end = (interval + 1) * bins.interval_size;
  if (end - 1 - bins.first_gathered < bins.gathered_count) {
    add_to_local_total(bins.gathered + 2 * (end - SUM_WORDS - bins.first_gathered), sum);
  } else {
    add_to_global_total(bins.totals + (end - SUM_WORDS), sum);
  }
}

// The sum of `count` numbers low + k * wheel.
static inline Wide sum_of_numbers(ulong low, uint wheel, uint count, ulong sum_of_k) {
  return wide_add(wide_product(low, count), wide_product(sum_of_k, wheel));
}

// Numbers before the first interval, which are no matches, count as in it.
static inline uint interval_of(ulong n, ulong interval_origin, ulong step, ulong reciprocal) {
  return step == 0 ? 0 : (uint)quotient_by((ulong)max((long)(n - interval_origin), 0L), step, reciprocal);
}

// A unit is a block of BLOCK_ROWS rows of one plane, and a work-item takes words of one of its columns.
__kernel void tally(__global const uint* restrict planes, __global const uint* restrict plane_table,
                    uint first_plane, uint rows, ulong base, uint wheel, uint classes, ulong interval_origin,
                    ulong step, ulong step_reciprocal, uint intervals, uint with_sums, __global ulong* totals,
                    Slice slice, __global uint* stamp) {
  __local uint gathered[2 * LOCAL_BINS];
  const uint item = (uint)get_local_id(0);
  const uint team = min((uint)get_local_size(0), ROW_WORDS);
  const uint plane_blocks = (rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
  const uint plane = group_unit(slice) / plane_blocks;
  const uint first_row = group_unit(slice) % plane_blocks * BLOCK_ROWS;
  const uint end_word = min(rows - first_row, BLOCK_ROWS) * ROW_WORDS;
  __global const uint* words = planes + (plane * rows + first_row) * ROW_WORDS;
  const ulong low =
      base + plane_residue(plane_table[first_plane + plane]) + (ulong)first_row * ROW_BITS * wheel;

  const uint first_interval = min(interval_of(low, interval_origin, step, step_reciprocal), intervals - 1);
  const uint last_interval = min(
      interval_of(low + (ulong)end_word * 32 * wheel, interval_origin, step, step_reciprocal), intervals - 1);
  const uint interval_size = classes + (with_sums ? SUM_WORDS : 0);
  const Bins bins = {totals, gathered, first_interval * interval_size,
                     min((last_interval - first_interval + 1) * interval_size, LOCAL_BINS), interval_size};
  clear_gathered(bins);
  barrier(CLK_LOCAL_MEM_FENCE);

  // The numbers in one column differ by multiples of 32 * wheel, so often they share a class.
  const uint column_step = ROW_WORDS * wheel;
  const uint residue_step = column_step % classes;
  // A team takes neighbouring rows, so that it meets few intervals.
  const uint teams = (uint)get_local_size(0) / team;
  const uint team_words = (end_word / ROW_WORDS + teams - 1) / teams * ROW_WORDS;
  const uint team_first = item / team * team_words;
  const uint team_end = min(team_first + team_words, end_word);
  for (uint column = item % team; column < ROW_WORDS; column += team) {
    const uint column_residue = classes == 1 ? 0 : (uint)((low + column * wheel) % classes);
    // Of the interval that the column has reached.
    uint interval = first_interval;
    uint count = 0;
    ulong sum_of_k = 0;
    for (uint word = team_first + column; word < team_end;) {
      // The words that end before the next interval starts are taken whole.
      const ulong next_start = interval_origin + (ulong)(interval + 1) * step;
      const uint whole_rows =
          step == 0 ? BLOCK_ROWS
                    : (uint)clamp((long)(next_start - low) / (long)ROW_BITS, 0L, (long)(BLOCK_ROWS * wheel)) /
                          wheel;
      const uint whole_end = residue_step == 0 ? min(whole_rows * ROW_WORDS, team_end) : 0;
#pragma unroll 8
      for (; word < whole_end; word += ROW_WORDS) {
        count += popcount(words[word]);
        if (with_sums) sum_of_k += sum_of_bits(word, words[word]);
      }
      if (word >= team_end) break;

      const ulong word_start = low + (ulong)first_bit_of(word) * wheel;
      const uint word_residue = residue_step == 0 ? column_residue : (uint)(word_start % classes);
      for (uint bits = words[word]; bits != 0;) {
        const uint bit = popcount(~bits & (bits - 1));
        const ulong n = word_start + bit * column_step;
        const uint its_interval = interval_of(n, interval_origin, step, step_reciprocal);
        if (its_interval != interval) {
          if (residue_step == 0) add_count(bins, interval, column_residue, count);
          if (with_sums) add_sum(bins, interval, sum_of_numbers(low, wheel, count, sum_of_k));
          interval = its_interval;
          count = 0;
          sum_of_k = 0;
        }
        // The bits that share this one's bin.
        uint taken = 1u << bit;
        if (residue_step == 0) {
          const ulong beyond = step == 0 ? UINT_MAX : interval_origin + (interval + 1) * step - 1 - n;
          const uint last_bit = bit + convert_uint_sat(beyond) / column_step;
          taken = bits & (UINT_MAX >> sub_sat(31u, last_bit));
        } else {
          add_count(bins, interval, (word_residue + bit * residue_step) % classes, 1);
        }
        count += popcount(taken);
        if (with_sums) sum_of_k += sum_of_bits(word, taken);
        bits ^= taken;
      }
      word += ROW_WORDS;
    }
    if (residue_step == 0) add_count(bins, interval, column_residue, count);
    if (with_sums) add_sum(bins, interval, sum_of_numbers(low, wheel, count, sum_of_k));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  pass_on_gathered(bins);
  sign_stamp(stamp);
}

// For one interval, and classes that differ from bit to bit of a word. They repeat after `period` rows, so
// a work-item adds up to 255 words that far apart, place by place, before it looks at any class.
// Units go by column, row within the period, run of 255 periods, and plane.
__kernel void tally_by_period(__global const uint* restrict planes, __global const uint* restrict plane_table,
                              uint first_plane, uint rows, ulong base, uint wheel, uint classes, uint period,
                              uint with_sums, __global ulong* totals, Slice slice, __global uint* stamp) {
  __local uint gathered[2 * LOCAL_BINS];
  const uint interval_size = classes + (with_sums ? SUM_WORDS : 0);
  const Bins bins = {totals, gathered, 0, min(interval_size, LOCAL_BINS), interval_size};
  clear_gathered(bins);
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint run_rows = RUN_PERIODS * period;
  const uint plane_runs = (rows + run_rows - 1) / run_rows;
  const uint residue_step = ROW_WORDS * wheel % classes;
  for (uint unit = item_unit(slice); unit < slice_end(slice); unit += item_stride()) {
    const uint column = unit % ROW_WORDS;
    const uint run = unit / ROW_WORDS / period;
    const uint plane = run / plane_runs;
    const uint first_row = run % plane_runs * run_rows + unit / ROW_WORDS % period;
    const ulong low = base + plane_residue(plane_table[first_plane + plane]);

    // Byte b of counters[j] counts bit 8 * b + j.
    uint counters[8] = {0, 0, 0, 0, 0, 0, 0, 0};
    ulong sum_of_k = 0;
#pragma unroll 4
    for (uint row = first_row; row < min(first_row + run_rows, rows); row += period) {
      const uint bits = planes[(plane * rows + row) * ROW_WORDS + column];
#pragma unroll
      for (uint j = 0; j < 8; ++j) counters[j] += (bits >> j) & 0x01010101u;
      if (with_sums) sum_of_k += sum_of_bits(column, bits) + (ulong)popcount(bits) * row * ROW_BITS;
    }

    uint residue = (uint)((low + ((ulong)first_row * ROW_BITS + column) * wheel) % classes);
    uint all = 0;
#pragma unroll
    for (uint bit = 0; bit < 32; ++bit) {
      const uint count = (counters[bit % 8] >> (bit / 8 * 8)) & 255u;
      if (count != 0) add_count(bins, 0, residue, count);
      all += count;
      residue = min(residue + residue_step, residue + residue_step - classes);
    }
    if (with_sums) add_sum(bins, 0, sum_of_numbers(low, wheel, all, sum_of_k));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  pass_on_gathered(bins);
  sign_stamp(stamp);
}

// Counts matches by the intervals of a table, and by class. The offset k lies in the interval
// (phase + modulus * k) / every, and for an offset in the block that sum is below 2^63. Its class is
// first_class + k.
//
// Each class of each interval has `copies` counts side by side, so that neighbouring work-items seldom wait
// for each other.
#pragma once
#include "common/division.cl"
#include "wheel/wheel.h"

#ifndef BY_INTERVAL
#error "the host defines BY_INTERVAL, without which a program spends no registers on this"
#endif

static inline ulong place_of(__global const Intervals* intervals, ulong offset) {
  return intervals->phase + intervals->modulus * offset;
}

static inline ulong interval_at(__global const Intervals* intervals, ulong place) {
  return quotient_by(place, intervals->every, intervals->every_reciprocal);
}

// A damaged offset must not write elsewhere.
static inline void add_to_interval(__global const Intervals* intervals, __global uint* counts, ulong interval,
                                   ulong offset, uint count) {
  uint cell = (uint)min(interval, (ulong)intervals->count - 1) * intervals->classes;
  if (intervals->classes != 1) {
    const ulong number = intervals->first_class + offset;
    cell += (uint)(number - quotient_by(number, intervals->classes, intervals->classes_reciprocal) *
                                intervals->classes);
  }
  atomic_add(counts + cell * intervals->copies + ((uint)get_local_id(0) & (intervals->copies - 1)), count);
}

// Bit i stands for first_offset + stride * i.
static inline void count_word(__global const Intervals* intervals, __global uint* counts, ulong first_offset,
                              ulong stride, uint bits) {
  const ulong first_place = place_of(intervals, first_offset);
  while (bits != 0) {
    const uint lowest = 31 - clz(bits & (0 - bits));
    const ulong interval = interval_at(intervals, first_place + intervals->step * lowest);
    // The bits up to this one are in the same cell.
    const ulong last_bit = intervals->column_is_one_class
                               ? quotient_by((interval + 1) * intervals->every - 1 - first_place,
                                             intervals->step, intervals->step_reciprocal)
                               : lowest;
    const uint later = last_bit < 31 ? bits & UINT_MAX << max((uint)last_bit, lowest) << 1 : 0;
    add_to_interval(intervals, counts, interval, first_offset + stride * lowest, popcount(bits ^ later));
    bits = later;
  }
}

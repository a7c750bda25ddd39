// Turns offsets from `base` into what crosses the bus, and checks on the way that they ascend.
#include "common/stamp.cl"

static inline ulong checked_number(ulong base, __global const uint* offsets, uint i, __global uint* stamp) {
  if (i != 0 && offsets[i - 1] >= offsets[i]) report_fault(stamp);
  return base + offsets[i];
}

__kernel void write_numbers(ulong base, __global const uint* restrict offsets, uint count,
                            __global ulong* restrict numbers, __global uint* stamp) {
  for (uint i = (uint)get_global_id(0); i < count; i += (uint)get_global_size(0)) {
    numbers[i] = checked_number(base, offsets, i, stamp);
  }
  sign_stamp(stamp);
}

// Every number has exactly `digits` digits, so every line's place is known.
__kernel void write_lines(ulong base, __global const uint* restrict offsets, uint count, uint digits,
                          __global uchar* restrict text, __global uint* stamp) {
  for (uint i = (uint)get_global_id(0); i < count; i += (uint)get_global_size(0)) {
    ulong rest = checked_number(base, offsets, i, stamp);
    __global uchar* line = text + i * (digits + 1);
    line[digits] = '\n';
    // Nine digits at a time keep most of the arithmetic in 32 bits.
    for (uint place = digits; place != 0; rest /= 1000000000) {
      uint group = (uint)(rest % 1000000000);
      for (const uint stop = sub_sat(place, 9u); place != stop; group /= 10)
        line[--place] = (uchar)('0' + group % 10);
    }
  }
  sign_stamp(stamp);
}

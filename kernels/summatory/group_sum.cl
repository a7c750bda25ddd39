#pragma once
#include "common/local_helper.cl"
#include "common/wide.cl"

// Adds each work-item's value to a 128-bit total. The whole group calls it, with four words of scratch.
LOCAL_HELPER void add_group_sum(__global ulong* total, __local uint* scratch, ulong value) {
  if (get_local_id(0) == 0) vstore4((uint4)(0), 0, scratch);
  barrier(CLK_LOCAL_MEM_FENCE);
  add_to_local_total(scratch, (Wide)(value, 0));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) add_to_global_total(total, read_local_total(scratch));
}

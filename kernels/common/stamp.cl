// Proof that a launch ran. Every kernel takes `stamp` last, and every group signs it as it ends.
// The host compares stamp[0] with the number of groups that it launched; stamp[1] must stay 0.
#pragma once

static inline void sign_stamp(__global uint* stamp) {
  if (get_local_id(0) == 0) atomic_inc(&stamp[0]);
}

// For a kernel that meets something impossible.
static inline void report_fault(__global uint* stamp) { atomic_or(&stamp[1], 1u); }

// Declares a helper that reaches a kernel's local memory. If such a helper is left out of line, PoCL 3.1
// can crash or silently lose its writes.
#pragma once

#define LOCAL_HELPER static inline __attribute__((always_inline))

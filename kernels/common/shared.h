// A .h file under kernels/ is included by kernels and by the host, so that what both rely on stands once.
#pragma once

#ifdef __cplusplus
#include <cstdint>
#define U32 std::uint32_t
#define U64 std::uint64_t
// The host's sizes have 64 bits, so that a product with a constant cannot wrap.
#define CONSTANT(value) static_cast<std::uint64_t>(value)
#else
#define U32 uint
#define U64 ulong
#define CONSTANT(value) value##u
#endif

// Lets a device load the whole struct at once.
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

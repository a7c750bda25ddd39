/* The C API (C99). No exception crosses it.
 *
 * One engine takes one call at a time; separate engines may be used from separate threads at once.
 * Ranges include both ends. An array may be NULL only if its length is 0. Callbacks run on the calling
 * thread, and must not call the engine that called them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "gpuprimes/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The values up to 4 are the program's exit codes. */
typedef enum gpuprimes_status {
  GPUPRIMES_OK = 0,
  GPUPRIMES_NOT_FOUND = 1, /* There is no such prime below 2^64. */
  GPUPRIMES_INVALID_ARGUMENT = 2,
  GPUPRIMES_DEVICE_MISSING = 3,
  GPUPRIMES_FAILED = 4,   /* A device failed, a check of its results did, or memory ran out. */
  GPUPRIMES_CANCELLED = 6 /* A callback returned 0. */
} gpuprimes_status;

typedef enum gpuprimes_device_type {
  GPUPRIMES_GPU,
  GPUPRIMES_CPU,
  GPUPRIMES_ACCELERATOR,
  GPUPRIMES_OTHER
} gpuprimes_device_type;

typedef struct gpuprimes_device {
  char name[256];
  char platform[256];
  gpuprimes_device_type type;
  uint32_t compute_units;
  uint64_t global_memory_bytes;
  int usable; /* 1 if the device and its compiler are available. */
} gpuprimes_device;

typedef struct gpuprimes_engine gpuprimes_engine;

/* Both return 1 to go on, or 0 to cancel. */
typedef int (*gpuprimes_receiver)(const uint64_t* primes, size_t count, void* context);
typedef int (*gpuprimes_progress)(double done, double total, void* context);

GPUPRIMES_API const char* gpuprimes_version(void);

/* NULL if memory ran out. Devices are opened on first use. */
GPUPRIMES_API gpuprimes_engine* gpuprimes_create(void);
/* Accepts NULL. */
GPUPRIMES_API void gpuprimes_destroy(gpuprimes_engine* engine);
/* Why the engine's latest call failed, or "". Valid until its next call. */
GPUPRIMES_API const char* gpuprimes_message(const gpuprimes_engine* engine);

/* These take the values of the program's options. A missing device is reported by the next question. */
GPUPRIMES_API gpuprimes_status gpuprimes_set_device(gpuprimes_engine* engine, const char* device);
GPUPRIMES_API gpuprimes_status gpuprimes_set_algorithm(gpuprimes_engine* engine, const char* algorithm);
GPUPRIMES_API gpuprimes_status gpuprimes_set_threads(gpuprimes_engine* engine, uint64_t threads);
GPUPRIMES_API gpuprimes_status gpuprimes_set_verify(gpuprimes_engine* engine, int verify);
/* `progress` is called about ten times a second. NULL removes it. */
GPUPRIMES_API gpuprimes_status gpuprimes_set_progress(gpuprimes_engine* engine, gpuprimes_progress progress,
                                                      void* context);

/* Stores the number of OpenCL devices in *count, and describes the first `capacity` of them.
 * A device's place in the array is the index that gpuprimes_set_device accepts. */
GPUPRIMES_API gpuprimes_status gpuprimes_devices(gpuprimes_engine* engine, gpuprimes_device* devices,
                                                 size_t capacity, size_t* count);

GPUPRIMES_API gpuprimes_status gpuprimes_count(gpuprimes_engine* engine, uint64_t first, uint64_t last,
                                               uint64_t* count);
/* The nth prime above `after`, for n from 1. */
GPUPRIMES_API gpuprimes_status gpuprimes_nth(gpuprimes_engine* engine, uint64_t n, uint64_t after,
                                             uint64_t* prime);

/* Delivers the primes in ascending blocks, each valid until `receive` returns. */
GPUPRIMES_API gpuprimes_status gpuprimes_list(gpuprimes_engine* engine, uint64_t first, uint64_t last,
                                              gpuprimes_receiver receive, void* context);
/* Stores the range's first primes, at most `capacity` of them, and in *count how many that was. */
GPUPRIMES_API gpuprimes_status gpuprimes_primes(gpuprimes_engine* engine, uint64_t first, uint64_t last,
                                                uint64_t* primes, size_t capacity, size_t* count);

/* Stores `count` flags: 1 for each prime and 0 for each other number. */
GPUPRIMES_API gpuprimes_status gpuprimes_is_prime(gpuprimes_engine* engine, const uint64_t* numbers,
                                                  size_t count, uint8_t* flags);
/* Stores count + 1 `starts`: number i has the ascending prime factors from factors[starts[i]] up to
 * factors[starts[i + 1]]. A `capacity` of 63 * count is always enough; one that is too small gives
 * GPUPRIMES_INVALID_ARGUMENT, with the size that is needed in starts[count]. */
GPUPRIMES_API gpuprimes_status gpuprimes_factor(gpuprimes_engine* engine, const uint64_t* numbers,
                                                size_t count, uint64_t* factors, size_t capacity,
                                                size_t* starts);

#ifdef __cplusplus
}
#endif

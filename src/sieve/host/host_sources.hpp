#pragma once

#include <memory>

#include "gpuprimes/options.hpp"

#include "sieve/host/prime_bitmap.hpp"

namespace gpuprimes {

/// How many numbers the test and trial division take at a time.
inline constexpr uint64_t kNarrowWindow = 2 * kKiB * kWheel;

/// The same for the sieve, on a thread that is to do `share` numbers in all.
uint64_t host_sieve_window(uint64_t position, uint64_t share);
/// How many of the threads each window may use, if the range has too few windows to keep them all busy.
uint64_t host_sieve_threads(Range range, uint64_t threads);

/// The sieve, the candidates for the primality test, or trial division.
/// `share` is about how many numbers this thread will get; it keeps one window from taking a whole job.
std::unique_ptr<BitmapSource> make_host_source(Algorithm algorithm, uint64_t share, uint64_t threads = 1);

}  // namespace gpuprimes

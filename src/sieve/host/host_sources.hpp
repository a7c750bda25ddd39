#pragma once

#include <memory>

#include "gpuprimes/options.hpp"

#include "sieve/host/prime_bitmap.hpp"

namespace gpuprimes {

/// The sieve, the primality test or trial division, on one host thread.
/// `share` is about how many numbers this thread will get; it keeps one window from taking a whole job.
std::unique_ptr<BitmapSource> make_host_source(Algorithm algorithm, uint64_t share);

}  // namespace gpuprimes

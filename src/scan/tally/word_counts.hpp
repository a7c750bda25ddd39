// Counts by interval and class, taken from a bitmap's words without listing its primes.
#pragma once

#include "sieve/host/prime_bitmap.hpp"

namespace gpuprimes {

/// Whether a class has the same bits in every word, and at most eight classes have any.
bool counts_by_words(uint64_t classes);

/// Adds the primes of a range from 7 on to `counts`, which has so many classes for each interval. The first
/// interval takes `first_width` of its numbers, and each later one `step`.
void add_word_counts(const PrimeBitmap& bitmap, Range within, uint64_t first_width, uint64_t step,
                     uint64_t classes, uint64_t* counts);

}  // namespace gpuprimes

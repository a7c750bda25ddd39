// Gaps are found a stretch at a time. Each stretch ends at the prime with which the next starts.
#pragma once

#include "questions/job.hpp"

namespace gpuprimes {

inline constexpr uint64_t kLongestScannedStretch = Frame::kLongest / 2;
/// So long that finding its pseudoprimes takes a small share of the time, and so short that they are few.
inline constexpr uint64_t kLongestStretch = uint64_t{1} << 50U;
/// A stretch is at most so many times as wide as all before it, so that one route suits it and a record is
/// fresh.
inline constexpr uint64_t kStretchGrowth = 7;

/// The width of a stretch of a search for records, after so many numbers.
uint64_t grown_stretch(const Integer& done);

/// From `first` to the first prime that is about `span` above it. A big prime takes long to find, so such a
/// stretch ends anywhere, and serves only for planning.
Scan stretch_from(const Integer& first, const Matches& primes, uint64_t span);
/// The same, ending at a prime whatever its size.
Scan find_stretch(Run& run, const Integer& first, const Matches& primes, uint64_t span);
void pass_stretch(RowProgress& progress, const Scan& scan, const IntegerRange& range);

IntegerRange numbers_of(const Scan& scan);
bool has_big_numbers(const Scan& scan);
void require_searchable(const Session& session, const Matches& primes);

}  // namespace gpuprimes

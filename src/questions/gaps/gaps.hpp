// The questions about gaps. Each function takes the matches of an empty filter.
#pragma once

#include "questions/job.hpp"

namespace gpuprimes {

/// Gets gaps as positions of a frame.
using ReceiveGaps = std::function<void(std::span<const Gap>, const Frame&)>;

/// Both return how many they found.
uint64_t find_gaps(Run& run, const Matches& primes, LeastGap least, uint64_t limit,
                   const ReceiveGaps& receive);
uint64_t find_record_gaps(Run& run, const Matches& primes, uint64_t limit,
                          const Receiver<GapOf<Integer>>& receive);

std::vector<GapCountOf<Integer>> find_gap_histogram(Run& run, const Matches& primes);

}  // namespace gpuprimes

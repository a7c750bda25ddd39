// Gaps, a stretch at a time. Each stretch ends at the prime with which the next starts, and is scanned or
// jumped over, whichever is cheaper.
#pragma once

#include "gpuprimes/wide.hpp"

#include "api/jobs.hpp"
#include "scan/scan.hpp"

namespace gpuprimes {

using ReceiveGaps = std::function<void(std::span<const WideGap>)>;

/// Both return how many they found.
uint64_t find_gaps(Run& run, Numbers128 range, bool proves, uint64_t smallest, uint64_t limit,
                   const ReceiveGaps& receive);
uint64_t find_record_gaps(Run& run, Numbers128 range, bool proves, uint64_t limit,
                          const ReceiveGaps& receive);

/// Whether those two are better than one scan of the whole range, which is all that release 1.0 saved. A
/// checkpoint that has begun either way goes on so.
bool gaps_need_stretches(Run& run, Range range, uint64_t smallest);
/// The whole question about records below 2^64, either way. It delivers them as they are found.
void answer_record_gaps(Session& session, Range range, const ReceiveGaps& receive);

std::vector<GapCount> ask_histogram(Run& run, const Scan& scan);
std::vector<WideGapCount> find_gap_histogram(Run& run, Numbers128 range, bool proves);

}  // namespace gpuprimes

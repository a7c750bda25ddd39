// Counts and sums, at the end of a range or running along it. Each point takes Gourdon's algorithm where that
// is cheaper than a scan.
#pragma once

#include "api/table_rows.hpp"

namespace gpuprimes {

/// Delivers the rows of a checked table, and returns the number of matches.
u128 tabulate_wide(Run& run, const WideMatches& matches, const WideTable& table, const ReceiveRows& receive);

/// The same below 2^64. Unless `base` is 0, the rows are at its powers.
uint64_t tabulate_narrow(Run& run, const Scan& scan, const Table& table, uint64_t base,
                         const TallyConsumer::Receive& receive);

/// Refuses Gourdon's algorithm, if the options name it and it cannot give the table's rows.
void check_algorithm(const Session& session, const WideMatches& matches, const WideTable& table);

}  // namespace gpuprimes

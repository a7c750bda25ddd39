// Running totals. A plain count takes Gourdon's algorithm at each point where that is cheaper than the sieve.
#pragma once

#include "api/scans.hpp"

namespace gpuprimes {

/// At the multiples of the table's step, if it has one, and at the end. Returns the number of matches.
uint64_t tabulate_by_steps(Run& run, const Scan& scan, const Table& table,
                           const TallyConsumer::Receive& receive);

/// At the powers of `base` instead, which is at least 2.
uint64_t tabulate_by_powers(Run& run, const Scan& scan, const Table& table, uint64_t base,
                            const TallyConsumer::Receive& receive);

/// Whether Gourdon's algorithm can give the table's rows.
bool is_plain_count(const Selection& selection, const Table& table);

}  // namespace gpuprimes

// Which algorithm and which device, by estimated cost. docs/algorithms.md gives the crossovers.
#pragma once

#include "runtime/run.hpp"
#include "scan/scan.hpp"

namespace gpuprimes {

/// What one host thread needs for a scan, by the algorithm that suits it best.
double host_core_seconds(const Scan& scan, const Demands& demands);

/// Options::algorithm is followed, except that Gourdon's, which finds no primes, counts as automatic.
StagePlan plan_scan(Session& session, const Scan& scan, const Demands& demands);

}  // namespace gpuprimes

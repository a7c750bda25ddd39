// A peer's side of protocol.hpp. It shares each chunk among its own lanes through the same seam.
#pragma once

#include "gpuprimes/cluster.hpp"

#include "runtime/task.hpp"

namespace gpuprimes {

/// Makes the task that StagePlan::task_for_peers describes, on so many host threads. Null if it is unsound.
/// The task before it still exists, unless the devices have changed.
using DecodeTask = std::function<std::unique_ptr<Task>(std::span<const uint64_t> words, uint64_t threads)>;

/// Returns when the coordinator dismisses it.
void serve_as_peer(Cluster& cluster, const DecodeTask& decode_task);

}  // namespace gpuprimes

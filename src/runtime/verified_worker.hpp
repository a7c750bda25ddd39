#pragma once

#include "runtime/worker.hpp"

namespace gpuprimes {

/// Computes each chunk on both lanes and passes on only what they agree about, byte for byte.
/// Their parts may be cut differently, provided that the payloads agree when joined.
/// One lane's payloads for a whole chunk are held, so `largest_chunk` bounds the memory.
std::unique_ptr<Worker> make_verified_worker(Lane primary, Lane witness,
                                             std::function<uint64_t(uint64_t position)> largest_chunk);

}  // namespace gpuprimes

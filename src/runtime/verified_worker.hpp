#pragma once

#include <mutex>

#include "runtime/lane.hpp"

namespace gpuprimes {

/// A worker that computes other lanes' chunks again. They take turns at it, so that many host threads do not
/// split a device's memory.
struct Witness {
  explicit Witness(Lane second_route) : lane(std::move(second_route)) {}
  Lane lane;
  std::mutex in_use;
};

/// Computes each chunk on both and passes on only what they agree about, byte for byte.
/// Their parts may be cut differently, provided that the payloads agree when joined.
/// The witness's payloads for a whole chunk are held, so `largest_chunk` bounds the memory.
/// No chunk need be wider than `enough`, for a witness that is far slower.
/// If they are two devices and one fails, it throws DeviceLost for that one.
std::unique_ptr<Worker> make_verified_worker(Lane primary, Witness& witness,
                                             std::function<uint64_t(uint64_t position)> largest_chunk,
                                             uint64_t enough = kMax64);

}  // namespace gpuprimes

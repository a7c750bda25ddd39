// The attempts of a RandomSearch that are one start each. The host draws them and divides them by small
// primes. Big numbers that remain are tested together, on a device if there is one.
#pragma once

#include "wheel/random_search.hpp"

namespace gpuprimes::wheel {

/// The most lanes that draw starts for one GPU.
inline constexpr uint64_t kDrawingLanes = 12;

std::unique_ptr<Task> make_single_start_task(const RandomSearch& search);

}  // namespace gpuprimes::wheel

#pragma once

#include "os/clock.hpp"

namespace gpuprimes::cli {

using Instant = Stopwatch;

inline Instant now() { return {}; }
inline double seconds_since(Instant start) { return start.seconds(); }

}  // namespace gpuprimes::cli

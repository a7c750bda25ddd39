#pragma once

#include <functional>

namespace gpuprimes {

/// Called often during long work. It throws when the work is no longer wanted.
using StopCheck = std::function<void()>;

}  // namespace gpuprimes

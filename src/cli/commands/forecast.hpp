#pragma once

#include <cstdint>

#include "gpuprimes/engine.hpp"

namespace gpuprimes::cli {

/// Roughly what a range holds, for judging the size of an output.
struct Forecast {
  double matches = 0;
  uint64_t middle = 0;  ///< Of the part that is searched.
  double spacing = 1;   ///< Between matches there.
};

[[nodiscard]] Forecast forecast(Range range, const Filter& filter = {}, uint64_t limit = kNoLimit);

}  // namespace gpuprimes::cli

#pragma once

#include "cli/syntax/search.hpp"
#include "core/integers.hpp"

namespace gpuprimes::cli {

/// Roughly what a range holds, for judging the size of an output.
struct Forecast {
  double matches = 0;
  u128 middle = 0;     ///< Of the part that is searched.
  double spacing = 1;  ///< Between matches there.
};

[[nodiscard]] Forecast forecast(const Search& search);

}  // namespace gpuprimes::cli

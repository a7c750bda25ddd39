// Which curves are tried on a big number. They are numbered from 0, and later ones have larger bounds, so one
// count says how far a search is.
//
// The host tries those very curves. A device needs thousands at once, so it takes a *wave* of others, with a
// smaller bound, that are as likely to find a factor as some range of the numbered ones.
#pragma once

#include "core/ranges.hpp"
#include "math/factoring/curve.hpp"

namespace gpuprimes {

/// No run gets this far.
inline constexpr uint64_t kMostCurves = uint64_t{1} << 40U;
/// So many are always the host's. They find factors too small to be worth a wave.
inline constexpr uint64_t kFirstCurves = 8;
/// A curve's products, over its B1.
inline constexpr double kProductsPerEffort = 22;

/// B1.
uint64_t first_bound_of(uint64_t curve);
/// Its stride is at most `most_strides` times 210.
SecondStage second_stage_for(uint64_t first_bound, uint64_t most_strides);

/// The effort of so many curves is about the sum of their B1.
double effort_of_curves(uint64_t curves);
double effort_of(Range curves);
uint64_t curves_for_effort(double effort);
/// The next curves, which take the effort so far to a few times itself.
Range stretch_from(uint64_t first);
/// After so many curves, a factor of up to this size would have been found 19 times in 20.
size_t bits_cleared_by(uint64_t curves);

struct Wave {
  uint64_t curves = 1;
  uint64_t first_bound = 0;

  [[nodiscard]] double effort() const {
    return static_cast<double>(curves) * static_cast<double>(first_bound);
  }
};

/// The quickest that is worth these curves, if `at_once` take no longer than one.
Wave wave_for(Range curves, uint64_t at_once);

}  // namespace gpuprimes

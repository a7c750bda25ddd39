#include "cli/commands/forecast.hpp"

#include <algorithm>
#include <optional>

#include "math/selection.hpp"

namespace gpuprimes::cli {

Forecast forecast(Range range, const Filter& filter, uint64_t limit) {
  const Selection selection = Selection::of(filter);
  const std::optional<Range> starts = selection.starts_within(range);
  if (!starts) return {};
  const double most = static_cast<double>(limit);
  const double width = static_cast<double>(starts->last - starts->first);
  const double searched = std::min(width, most * selection.spacing(std::max(starts->first, limit)));
  const uint64_t middle = starts->first + static_cast<uint64_t>(searched / 2);
  const double spacing = selection.spacing(middle);
  return {std::min(width / spacing, most), middle, spacing};
}

}  // namespace gpuprimes::cli

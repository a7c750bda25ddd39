#include "cli/commands/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "math/selection.hpp"

namespace gpuprimes::cli {

Forecast forecast(const Search& search) {
  if (!search.has_narrow_filter()) return {};  // A class that thin fills no disk.
  const Selection selection = Selection::of(search.narrow_filter());
  const std::optional<Range> possible = selection.starts_within({0, kMax64});
  if (!possible || search.last < selection.reach()) return {};
  u128 last = search.last - selection.reach();
  if (possible->last < kMax64 - selection.reach()) last = std::min<u128>(last, possible->last);
  if (last < search.first) return {};

  const auto spacing_at = [&](u128 x) {
    const double length = std::max(1.0, bit_length(x) / 64.0);
    return selection.spacing(saturating_narrow(x)) * std::pow(length, selection.members());
  };
  const double most = static_cast<double>(search.limit);
  const double width = static_cast<double>(last - search.first);
  const double searched = std::min(width, most * spacing_at(std::max<u128>(search.first, search.limit)));
  const u128 middle = search.first + static_cast<u128>(searched / 2);
  const double spacing = spacing_at(middle);
  return {std::min(width / spacing, most), middle, spacing};
}

}  // namespace gpuprimes::cli

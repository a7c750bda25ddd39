#include "cli/commands/forecast.hpp"

#include <algorithm>

#include "math/match_estimate.hpp"

namespace gpuprimes::cli {

Forecast forecast(const Search& search) {
  const Constellation constellation = Constellation::of(search.filter);
  Starts starts = constellation.starts_within(search.first, search.last);
  if (starts.count == 0 || constellation.is_finite()) return {};
  const MatchOdds odds(constellation);
  const double most = static_cast<double>(search.limit);
  if (search.limit != kNoLimit) starts.count = odds.starts_for(most, starts);
  const u128 middle = constellation.start_at(starts, starts.count / 2);
  return {std::min(odds.expected(starts), most), middle,
          static_cast<double>(constellation.modulus) / odds.match_share(static_cast<double>(middle))};
}

}  // namespace gpuprimes::cli

#include "gpuprimes/parts.hpp"

#include <fmt/format.h>

#include "gpuprimes/engine.hpp"

#include "questions/matches.hpp"

namespace gpuprimes {
namespace {

// Empty if there are more pieces than numbers, and this one gets none.
std::optional<IntegerRange> starts_in(const IntegerRange& whole, Piece piece) {
  require_argument(
      piece.index >= 1 && piece.index <= piece.pieces,
      fmt::format("there is no piece {} of {}; pieces are numbered from 1", piece.index, piece.pieces));
  const Integer numbers = whole.last - whole.first + 1;
  const Integer first = whole.first + numbers * (piece.index - 1) / piece.pieces;
  const Integer end = whole.first + numbers * piece.index / piece.pieces;
  return first == end ? std::nullopt : std::optional(IntegerRange{first, end - 1});
}

}  // namespace

IntegerRange part_of(const IntegerRange& whole, Piece piece, const Filter& filter) {
  const Constellation constellation = Matches::of(whole, filter, false).constellation();
  if (const std::optional<IntegerRange> starts = starts_in(whole, piece))
    return {starts->first, std::min(starts->last + constellation.reach, whole.last)};
  return range_without_match(filter);
}

IntegerRange part_for_gaps(const IntegerRange& whole, Piece piece) {
  IntegerRange starts = part_of(whole, piece);
  if (starts.last == whole.last || !starts_in(whole, piece)) return starts;
  const std::vector<Integer> next = Engine({.device = "host"}).primes({starts.last + 1, whole.last}, {}, 1);
  return {starts.first, next.empty() ? whole.last : next.front()};
}

}  // namespace gpuprimes

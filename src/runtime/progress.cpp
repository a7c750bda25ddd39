#include "runtime/progress.hpp"

namespace gpuprimes {

double WorkCurve::share_through(uint64_t number) const {
  const std::vector<End>::const_iterator end = std::ranges::lower_bound(ends_, number, {}, &End::last);
  ASSERT(end != ends_.end());
  const bool is_first = end == ends_.begin();
  const uint64_t first = is_first ? first_ : std::prev(end)->last + 1;
  const Portion piece{is_first ? 0 : std::prev(end)->work / total(), end->work / total()};
  return piece.at(static_cast<double>(width({first, number})) /
                  static_cast<double>(width({first, end->last})));
}

Portion WorkCurve::portion_of(Range numbers) const {
  if (total() == 0) return {};
  return {numbers.first == first_ ? 0 : share_through(numbers.first - 1), share_through(numbers.last)};
}

void ProgressTracker::begin_piece(u128 first, uint64_t found_before) {
  reached_.position = to_public(first);
  reached_.found = std::max(reached_.found, found_before);
  found_before_ = found_before;
}

Progress ProgressTracker::update(const StageProgress& stage) {
  if (stage.number) reached_.position = to_public(*stage.number);
  if (stage.quota) reached_.found = found_before_ + stage.quota->found;
  const uint64_t limit = stage.quota ? saturating_add(found_before_, stage.quota->limit) : kMax64;
  const Portion portion = scope_.part(stage.portion);
  if (portion.is_whole() && limit == kMax64) {
    reached_.share = stage.share;
    return {stage.name, stage.share * stage.positions, stage.positions, "numbers"};
  }
  // The range or the limit may end it, whichever comes first.
  const double share_found = static_cast<double>(reached_.found) / static_cast<double>(limit);
  reached_.share = std::min(std::max({reached_.share, portion.at(stage.share), share_found}), 1.0);
  return {stage.name, 100 * reached_.share, 100, "percent"};
}

}  // namespace gpuprimes

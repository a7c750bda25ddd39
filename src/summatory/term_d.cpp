#include "summatory/term_d.hpp"

#include "math/roots.hpp"
#include "summatory/host_leaves.hpp"
#include "summatory/survivors.hpp"

namespace gpuprimes::gourdon {
namespace {

std::vector<uint32_t> presieve(uint64_t k) {
  std::vector<uint32_t> words(FIRST_PERIOD + SECOND_PERIOD, ~0U);
  for (size_t i = kWheelPrimes.size(); i < k; ++i) {
    const std::span<uint32_t> period = FIRST_PERIOD % kFirstPrimes[i] == 0
                                           ? std::span(words).first(FIRST_PERIOD)
                                           : std::span(words).last(SECOND_PERIOD);
    for_each_multiple(kFirstPrimes[i], 0, 32 * period.size(),
                      [&](uint64_t index) { period[index / 32] &= ~(1U << index % 32); });
  }
  return words;
}

}  // namespace

TermD::TermD(std::shared_ptr<const Tables> tables)
    : Term(TermKind::d, tables->parameters),
      tables_(std::move(tables)),
      presieved_(presieve(parameters().k)),
      first_leaf_(positions().last) {
  const uint64_t x = parameters().x;
  const uint64_t z = parameters().z;
  // p < m <= x / p^3 ends them at x^(1/4), even if x* is larger.
  const uint64_t primes = tables_->pi(integer_root(x, 4));
  for (uint64_t b = parameters().k + 1; b <= primes; ++b) {
    const uint64_t p = tables_->primes[b - 1];
    const HardStep step{x / p, p, narrow(std::max(p, z / p)), narrow(std::min(z, x / p / p / p))};
    steps_.push_back(step);
    first_leaf_ = std::min(first_leaf_, step.x_over_p / step.through);
  }
}

size_t TermD::steps_from(uint64_t position) const {
  const auto has_leaves = [&](const HardStep& step) { return step.x_over_p / step.p >= position; };
  return static_cast<size_t>(std::ranges::partition_point(steps_, has_leaves) - steps_.begin());
}

double TermD::leaves_in(Range range) const {
  constexpr double kCofactorsPerNumber = 0.06;
  const double by_first = 1 / static_cast<double>(range.first);
  const double by_end = 1 / static_cast<double>(range.last + 1);
  double numbers = 0;
  for (const HardStep& step : steps().first(steps_from(range.first))) {
    const double x_over_p = static_cast<double>(step.x_over_p);
    numbers += std::max(
        std::min<double>(step.through, x_over_p * by_first) - std::max<double>(step.above, x_over_p * by_end),
        0.0);
  }
  return kCofactorsPerNumber * numbers;
}

uint64_t TermD::host_window(uint64_t position) const {
  return std::clamp(std::max(position, first_leaf_) / 8, 32 * kKiB, 32 * kKiB * kWheel);
}

Stretch TermD::compute_on_host(Range window, Workbench& /*bench*/, const StopCheck& check_stop) const {
  Survivors survivors(window, presieved_, steps_.empty() ? 0 : steps_.back().p);
  std::vector<Stretch::Sieve> sieves;
  uint64_t sum = 0;
  for (const HardStep& step : steps().first(steps_from(window.first))) {
    if (sieves.size() % 32 == 0) check_stop();
    const Dividend x_over_p(step.x_over_p);
    const Cofactors cofactors =
        tables_->cofactors(step.p, std::max<uint64_t>(step.above, x_over_p.over(window.last + 1)),
                           std::min<uint64_t>(step.through, x_over_p.over(window.first)));
    // About every fifth candidate makes a leaf.
    const uint64_t leaves = (cofactors.end - cofactors.begin) / (cofactors.threshold == 0 ? 1 : 5);
    LeafTotals totals;
    // Counting one leaf by the blocks costs as much as tabulating so many words.
    constexpr uint64_t kWordsPerLeaf = 32;
    if (leaves * kWordsPerLeaf > survivors.words() || !survivors.has_block_counts()) {
      const Survivors::Table table = survivors.tabulate();
      totals =
          add_leaves_in_batches(*tables_, step.x_over_p, cofactors, {survivors.base(), window.last}, table);
    } else {
      totals = add_leaves_singly(*tables_, step.x_over_p, cofactors, survivors.cursor());
    }
    sum += totals.sum;
    sieves.push_back({totals.weight, survivors.total()});
    survivors.cross_off(narrow(step.p));
  }
  return {sum, std::move(sieves)};
}

}  // namespace gpuprimes::gourdon

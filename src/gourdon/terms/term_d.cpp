// D, the hard leaves of Gourdon's formula. If n = x / (p m) is at least p^2, no table of pi gives the leaf's
// value, and the numbers up to n without a prime factor below p must really be counted. So the range up to
// x / z is sieved a segment at a time, one prime after another, and each prime's leaves are counted just
// before its multiples are crossed off.
//
// See Kim Walisch, "Computation of the hard special leaves", in primecount's documentation.
#include "gourdon/terms/term_d.hpp"

#include "gourdon/terms/host_leaves.hpp"
#include "gourdon/terms/survivors.hpp"
#include "gourdon/weights/host_terms.hpp"
#include "sieve/host/plain_sieve.hpp"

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

TermD::TermD(std::shared_ptr<SharedTables> tables)
    : Term(TermKind::d, std::move(tables)),
      presieved_(presieve(parameters().k)),
      first_leaf_(positions().last) {
  const uint64_t z = parameters().z;
  // A leaf needs p < m <= x / p^3, so the steps end at x^(1/4) even if x* is larger.
  for (const uint32_t p : small_primes({kFirstPrimes[parameters().k - 1] + 1, parameters().fourth_root})) {
    const u128 x_over_p = parameters().x / p;
    const HardStep step{low_half(x_over_p), checked_u32(high_half(x_over_p)), p, std::max<uint64_t>(p, z / p),
                        std::min(z, saturating_quotient(x_over_p, uint64_t{p} * p))};
    steps_.push_back(step);
    first_leaf_ = std::min(first_leaf_, saturating_quotient(x_over_p, step.through));
  }
}

size_t TermD::steps_from(uint64_t position) const {
  const auto has_leaves = [&](const HardStep& step) { return x_over_p_of(step) >= u128{position} * step.p; };
  return static_cast<size_t>(std::ranges::partition_point(steps_, has_leaves) - steps_.begin());
}

double TermD::leaves_in(Range range) const {
  constexpr double kCofactorsPerNumber = 0.06;
  const double by_first = 1 / static_cast<double>(range.first);
  const double by_end = 1 / static_cast<double>(range.last + 1);
  const double x = static_cast<double>(parameters().x);
  double numbers = 0;
  for (const HardStep& step : steps().first(steps_from(range.first))) {
    const double x_over_p = x / step.p;
    numbers += std::max(std::min(static_cast<double>(step.through), x_over_p * by_first) -
                            std::max(static_cast<double>(step.above), x_over_p * by_end),
                        0.0);
  }
  return kCofactorsPerNumber * numbers;
}

double TermD::work_in(Range range) const {
  const double steps = static_cast<double>(steps_from(range.first));
  return static_cast<double>(width(range)) * (1 + steps / 5000) + 15 * leaves_in(range);
}

// Enough for the records of the segments that fill a large GPU.
uint64_t TermD::useful_lane_bytes() const {
  const uint64_t segments = is_plain() ? 8192 : 2048;
  return std::max(Task::useful_lane_bytes(), 2 * segments * steps_.size() * record_bytes());
}

uint64_t TermD::host_window(uint64_t position) const {
  return std::clamp(std::max(position, first_leaf_) / 8, 32 * kKiB,
                    is_plain() ? 32 * kKiB * kWheel : 256 * kKiB);
}

Words TermD::compute_on_host(Range window, Workbench& /*bench*/, const StopCheck& check_stop) const {
  const Tables& tables = this->tables().on_host_unless(check_stop);
  const std::span<const HardStep> needed = steps().first(steps_from(window.first));
  if (!is_plain()) return to_words(weigh_hard_leaves(classes(), needed, tables, window, check_stop));
  Survivors survivors(window, presieved_, needed.empty() ? 0 : needed.back().p);
  Subtotal subtotal;
  subtotal.sieves.reserve(needed.size());
  for (const HardStep& step : needed) {
    if (subtotal.sieves.size() % 32 == 0) check_stop();
    const Cofactors cofactors = cofactors_in(tables, step, window);
    LeafTotals totals;
    // Counting one leaf by the blocks costs as much as tabulating so many words.
    constexpr uint64_t kWordsPerLeaf = 32;
    if (expected_leaves(cofactors) * kWordsPerLeaf > survivors.words() || !survivors.has_block_counts()) {
      totals = add_leaves_in_batches(tables, step.x_over_p_low, cofactors, {survivors.base(), window.last},
                                     survivors.tabulate());
    } else {
      totals = add_leaves_singly(tables, step.x_over_p_low, cofactors, survivors.base(), survivors.cursor());
    }
    subtotal.sum += totals.sum;
    subtotal.sieves.push_back({totals.weight, survivors.total()});
    survivors.cross_off(step.p);
  }
  return to_words(std::move(subtotal));
}

}  // namespace gpuprimes::gourdon

#include "summatory/term_d.hpp"

#include "math/roots.hpp"

namespace gpuprimes::gourdon {
namespace {

/// The candidates of a window that are not yet crossed off, with a count for each block of them.
class Survivors {
 public:
  Survivors(Range window, std::span<const uint32_t> presieved)
      : base_(window.first - window.first % WORD_SPAN),
        candidates_(candidates_through(window.last - base_)),
        words_(candidates_ / 32 + 1),
        block_counts_(words_.size() / kBlockWords + 1) {
    for (size_t i = 0; i < words_.size(); ++i) {
      const uint64_t word = base_ / WORD_SPAN + i;
      words_[i] = presieved[word % FIRST_PERIOD] & presieved[FIRST_PERIOD + word % SECOND_PERIOD];
      if (i == 0) words_[i] &= ~bits_before(candidates_below(window.first - base_));
      block_counts_[i / kBlockWords] += count_bits(words_[i]);
    }
  }

  /// Between two calls of cross_off, n must not decrease.
  uint64_t count_through(uint64_t n) {
    const uint64_t index = candidates_through(n - base_);
    const size_t word = index / 32;
    for (; block_ < word / kBlockWords; word_ = ++block_ * kBlockWords) {
      before_block_ += block_counts_[block_];
      before_word_ = before_block_;
    }
    for (; word_ < word; ++word_) before_word_ += count_bits(words_[word_]);
    return before_word_ + count_bits(words_[word] & bits_before(index));
  }

  void cross_off(uint64_t prime) {
    for_each_multiple(prime, candidates_below(base_), candidates_, [&](uint64_t index) {
      uint32_t& word = words_[index / 32];
      block_counts_[index / 32 / kBlockWords] -= word >> index % 32 & 1U;
      word &= ~(1U << index % 32);
    });
    block_ = word_ = before_block_ = before_word_ = 0;
  }

 private:
  static constexpr size_t kBlockWords = 16;

  uint64_t base_;
  uint64_t candidates_;
  std::vector<uint32_t> words_;
  std::vector<uint32_t> block_counts_;
  // How far count_through has come.
  uint64_t block_ = 0;
  uint64_t word_ = 0;
  uint64_t before_block_ = 0;
  uint64_t before_word_ = 0;
};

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
  return std::clamp(std::max(position, first_leaf_) / 8, 32 * kKiB, 64 * kKiB * kWheel);
}

Stretch TermD::compute_on_host(Range window, const StopCheck& check_stop) const {
  Survivors survivors(window, presieved_);
  std::vector<Stretch::Sieve> sieves;
  uint64_t sum = 0;
  for (const HardStep& step : steps().first(steps_from(window.first))) {
    if (sieves.size() % 32 == 0) check_stop();
    const uint64_t above = std::max<uint64_t>(step.above, step.x_over_p / (window.last + 1));
    const uint64_t through = std::min<uint64_t>(step.through, step.x_over_p / window.first);
    uint64_t weight = 0;
    tables_->for_each(tables_->cofactors(step.p, above, through), [&](uint64_t m, uint64_t minus_mu) {
      sum += minus_mu * survivors.count_through(step.x_over_p / m);
      weight += minus_mu;
    });
    sieves.push_back({weight, survivors.count_through(window.last)});
    survivors.cross_off(step.p);
  }
  return {sum, std::move(sieves)};
}

}  // namespace gpuprimes::gourdon

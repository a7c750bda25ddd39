#include "questions/gaps/big_gaps.hpp"

#include "plan/planner.hpp"
#include "questions/wheel_stages.hpp"

namespace gpuprimes {
namespace {

Matches primes_of(const Scan& stretch) {
  const Frame& frame = stretch.selection.frame;
  return {.range = {frame.integer(stretch.range.first), frame.integer(stretch.range.last)}};
}

/// Its state is the position of the latest prime, or 0, and then the other consumer's state.
class GapsBetweenMatches final : public Consumer {
 public:
  GapsBetweenMatches(const wheel::Search& search, Range positions, uint64_t smallest, Consumer& gaps)
      : search_(search), positions_(positions), smallest_(smallest), gaps_(gaps) {}

  bool accept(const Part& part) override {
    const wheel::MatchKeys matches = checked_keys(search_, typed_part<uint64_t>(part));
    std::vector<Gap> found;
    for (size_t match = 0; match < matches.size(); ++match) {
      const uint64_t prime = positions_.first + low_half(matches.index(match));
      if (latest_ != 0 && prime - latest_ >= smallest_) found.push_back({latest_, prime});
      latest_ = prime;
    }
    const uint64_t count = found.size();
    return gaps_.accept({positions_, count, PayloadOf<Gap>(std::move(found)).as<std::byte>()});
  }
  [[nodiscard]] Words save() const override {
    Words words = gaps_.save();
    words.insert(words.begin(), latest_);
    return words;
  }
  void restore(std::span<const uint64_t> words) override {
    require_state(!words.empty() &&
                  (words.front() == 0 || encloses(positions_, {words.front(), words.front()})));
    latest_ = words.front();
    gaps_.restore(words.subspan(1));
  }
  [[nodiscard]] std::optional<Quota> quota() const override { return gaps_.quota(); }

 private:
  const wheel::Search& search_;
  Range positions_;
  uint64_t smallest_;
  Consumer& gaps_;
  uint64_t latest_ = 0;
};

class GapCounter final : public ConsumerOf<Gap, GapHistogramState> {
 public:
  [[nodiscard]] std::vector<GapCount> rows() const { return {state_.rows.begin(), state_.rows.end()}; }

 private:
  bool take(const PartOf<Gap>& part) override {
    for (const Gap& gap : part.payload.items) state_.add({gap.upper - gap.lower, 1, gap.lower});
    return true;
  }
};

}  // namespace

Cost cost_of_all_gaps(const Scan& stretch) {
  const wheel::Search search = list_search(primes_of(stretch), kNoLimit);
  return remembered([search, odds = MatchOdds(search.constellation)](const Machine& machine) {
    return wheel_seconds(machine, search, odds, search.starts);
  });
}

void find_gaps_by_wheel(Run& run, const Scan& stretch, uint64_t smallest, Consumer& consumer) {
  const Matches primes = primes_of(stretch);
  WheelStages stages(run, primes, list_search(primes, kNoLimit));
  // A stretch is short enough to be one stage.
  GapsBetweenMatches between(stages.whole(), stretch.range, smallest, consumer);
  RowProgress progress;
  stages.execute(stages.whole(), between, progress, false);
}

std::vector<GapCount> count_gaps_by_wheel(Run& run, const Scan& stretch) {
  GapCounter counter;
  find_gaps_by_wheel(run, stretch, 0, counter);
  return counter.rows();
}

}  // namespace gpuprimes

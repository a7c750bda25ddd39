// Gaps from 2^128 on, from the list of all primes and by jumps.
#include "gap_jumps/jump_task.hpp"
#include "oracle.hpp"
#include "runtime/session.hpp"

namespace gpuprimes::test {
namespace {

using Gaps = std::vector<GapOf<Integer>>;

Gaps gaps_between(const Integers& primes, uint64_t smallest) {
  Gaps gaps;
  for (size_t i = 1; i < primes.size(); ++i) {
    if (primes[i] - primes[i - 1] >= smallest) gaps.push_back({primes[i - 1], primes[i]});
  }
  return gaps;
}

Gaps gaps_of(const IntegerRange& range, uint64_t smallest, uint64_t limit = kNoLimit) {
  Gaps gaps;
  big_engine().gaps(
      range, smallest, [&](auto more) { gaps.insert(gaps.end(), more.begin(), more.end()); }, limit);
  return gaps;
}

Gaps gaps_by_jumps(const IntegerRange& range, uint64_t smallest, bool witness) {
  const Frame frame = Frame::for_numbers(range.first, range.last, false);
  const std::unique_ptr<Task> task =
      make_jump_task({{frame.position(range.first), frame.position(range.last)}, frame, smallest});
  static Session& session = *new Session(options_for(Algorithm::test));
  const WorkerSettings settings{.algorithm = Algorithm::test, .witness = witness, .memory_budget = 64 * kMiB};
  Gaps gaps;
  const auto keep = [&](const Part& part) {
    for (const Gap& gap : part.payload.as<Gap>().items)
      gaps.push_back({frame.integer(gap.lower), frame.integer(gap.upper)});
  };
  (on_host() ? task->host_worker(settings) : task->device_worker(*session.place().devices.at(0), settings))
      ->compute(task->positions(), {keep, [] {}});
  return gaps;
}

TEST(BigGaps, EveryKindAgreesWithGmp) {
  // These are longer than a first stretch, and the first crosses 2^128.
  for (const Integer& first : {two_to(128) - 5000, power(10, 42)}) {
    const IntegerRange range{first, first + 1'100'000};
    const Integers primes = gmp_matches(range);
    for (const uint64_t smallest : {0, 200, 640}) {
      const Gaps expected = gaps_between(primes, smallest);
      ASSERT_GT(expected.size(), 3);
      EXPECT_EQ(gaps_of(range, smallest), expected);
      EXPECT_EQ(gaps_of(IntegerRange::from(first), smallest, expected.size()), expected);
    }

    Gaps records;
    std::map<uint64_t, GapCountOf<Integer>> sizes;
    for (const GapOf<Integer>& gap : gaps_between(primes, 0)) {
      const uint64_t size = (gap.upper - gap.lower).to_word();
      if (sizes.empty() || size > sizes.rbegin()->first) records.push_back(gap);
      ++sizes.try_emplace(size, GapCountOf<Integer>{size, 0, gap.lower}).first->second.count;
    }
    Gaps found;
    big_engine().record_gaps(range, [&](auto more) { found.insert(found.end(), more.begin(), more.end()); });
    EXPECT_EQ(found, records);
    std::vector<GapCountOf<Integer>> histogram;
    histogram.reserve(sizes.size());
    for (const auto& [size, row] : sizes) histogram.push_back(row);
    EXPECT_EQ(big_engine().gap_histogram(range), histogram);
  }
}

TEST(BigGaps, JumpsOfAnyLengthLoseNone) {
  std::mt19937_64 random(5);
  for (const size_t bits : {129, 150, 200}) {
    const Integer first = random_of_bits(random, bits);
    const IntegerRange range{first, first + 200'000};
    const Integers primes = gmp_matches(range);
    for (const uint64_t smallest : {2 * bits, 4 * bits, 20 * bits})
      EXPECT_EQ(gaps_by_jumps(range, smallest, bits == 150), gaps_between(primes, smallest));
  }
}

TEST(BigGaps, ACompositeThatPassesBaseTwoHidesNone) {
  const Integer composite = two_to(137) - 1;
  const Integer lower = composite - 12;
  for (const uint64_t smallest : {14, 40, 168})
    EXPECT_EQ(gaps_by_jumps({lower, lower + 168}, smallest, false), (Gaps{{lower, lower + 168}}));
}

TEST(BigGaps, ProgressExpectsNoNumberOfThem) {
  const Engine* watched = nullptr;
  size_t reports = 0;
  const auto watch = [&](const Progress&) {
    EXPECT_FALSE(watched->last_run().reached.expected);
    return ++reports < 3;
  };
  Engine engine({.device = device_under_test(), .on_progress = watch});
  watched = &engine;
  EXPECT_THROW(std::ignore = engine.gap_histogram({two_to(300), two_to(300) + two_to(40)}), Error);
  EXPECT_EQ(reports, 3U);
}

// From the Prime Gap List.
TEST(BigGaps, RecordsAreConfirmedAndFound) {
  const std::vector<std::pair<const char*, uint64_t>> records{
      {"9691983639208775401081992556968666567067", 2982},
      {"293703234068022590158723766104419463425709075574811762098588798217895728858676728143227", 8350}};
  for (const auto& [digits, size] : records) {
    const Integer lower(digits);
    const Gaps gap{{lower, lower + size}};
    EXPECT_EQ(gaps_of({lower, lower + size}, size), gap);
    EXPECT_EQ(gaps_of({lower, lower + size - 1}, 0), Gaps());
    EXPECT_EQ(gaps_of(IntegerRange::from(lower - (on_gpu() ? 10'000'000'000 : 5'000'000)), size - 50, 1),
              gap);
  }
}

}  // namespace
}  // namespace gpuprimes::test

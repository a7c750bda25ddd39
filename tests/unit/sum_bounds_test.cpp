#include <gtest/gtest.h>

#include "questions/table_rows.hpp"

namespace gpuprimes {
namespace {

TEST(SumBounds, APartsSumLiesBetweenItsCountTimesItsEnds) {
  // The primes are 101, 103, 107 and 109.
  const Tally tally{.scan = {{101, 109}}, .with_sums = true};
  const auto offer = [&](uint64_t low_word, uint64_t high_word) {
    const Table table{.sums = true};
    const ReceiveRows ignore{[](std::span<const TableRowOf<Integer>> /*rows*/) {}};
    TableRows rows(table, ignore);
    TableConsumer consumer(tally, rows, {.progress = {}, .totals = {.counts = {0}}});
    const PayloadOf<uint64_t> totals = std::vector<uint64_t>{4, low_word, high_word};
    consumer.accept({tally.scan.range, 4, totals.as<std::byte>()});
    return std::move(consumer).state().totals.sum;
  };
  EXPECT_EQ(offer(420, 0), 420U);
  EXPECT_THROW(offer(4 * 101 - 1, 0), WrongResult);
  EXPECT_THROW(offer(4 * 109 + 1, 0), WrongResult);
  EXPECT_THROW(offer(420, 1), WrongResult);
}

}  // namespace
}  // namespace gpuprimes

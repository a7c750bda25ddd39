#include "text/row_writer.hpp"

#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/gmp.hpp"

namespace gpuprimes::test::rows {
namespace {

TEST(RowWriter, AnyThreadsGiveTheRowsInOrder) {
  std::mt19937_64 random(1);
  const std::vector<std::string> before_cells{R"( {"first":")", R"(","second":")"};
  for (int round = 0; round < 24; ++round) {
    const bool is_hex = round % 3 == 0;
    std::string written;
    std::string expected;
    RowWriter writer(before_cells, "\"}\n", is_hex, 1 + random() % (round % 4 == 0 ? 70 : 5),
                     [&](std::string_view text) { written += text; });
    for (const size_t bits : {size_t{64}, 1 + random() % 64, 65 + random() % 64, 129 + random() % 4000}) {
      const size_t count = random() % (2'000'000 / std::max<size_t>(bits, 64)) >> random() % 3 * 6;
      // The longest numbers fill all the room that a row is given.
      const Integer largest = (Integer(1) << bits) - 1;
      const auto number_at = [&](size_t row) {
        return round % 2 == 0 ? largest : largest >> row % (bits + 1);
      };
      writer.write(count, bits, [&](Cells& cells, size_t row) {
        cells.add_index(number_at(row));
        cells.add(number_at(row));
        cells.add(uint64_t{kMax64 - row});
      });
      for (size_t row = 0; row < count; ++row) {
        const mpz_class number = to_gmp(number_at(row));
        expected += number.get_str() + before_cells[0] + number.get_str(is_hex ? -16 : 10) + before_cells[1] +
                    (is_hex ? fmt::format("{:X}", kMax64 - row) : fmt::to_string(kMax64 - row)) + "\"}\n";
      }
    }
    ASSERT_TRUE(written == expected) << round;
  }
}

TEST(RowWriter, NumbersThatShareTheirFirstDigitsAreWhole) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 4; ++round) {
    const std::string before = round < 2 ? "" : "a text that leaves digits no room";
    const bool is_hex = round % 2 == 1;
    std::vector<uint64_t> numbers;
    for (const uint64_t near : {kEightDigits, 10 * kEightDigits, kEightDigits * kEightDigits, kMax32 >> 4U,
                                kMax32, kMax32 << 4U, kMax64, random()}) {
      for (uint64_t number = near - 40'000'000; numbers.size() % 1000 != 999;)
        numbers.push_back(number += random() % 100'000);
      numbers.push_back(near);
    }
    std::string written;
    std::string expected;
    RowWriter(std::array{before.substr(0, 30)}, "\n", is_hex, 1, [&](std::string_view text) {
      written += text;
    }).write(numbers.size(), 64, [&](Cells& cells, size_t row) { cells.add(numbers[row]); });
    for (const uint64_t number : numbers)
      expected += fmt::format(fmt::runtime(is_hex ? "{:.30}{:X}\n" : "{:.30}{}\n"), before, number);
    ASSERT_TRUE(written == expected);
  }
}

TEST(RowWriter, BigNumbersThatShareTheirFirstDigitsAreWhole) {
  std::mt19937_64 random(3);
  std::vector<Integer> numbers;
  for (const Integer& near :
       {Integer(1) << 128, Integer(3) << 191, Integer(1) << 192, power(10, 39), power(10, 99)}) {
    for (Integer number = near - 150'000'000; number < near + 150'000'000; number += random() % 3'000'000)
      numbers.push_back(number);
    for (const int word : {0, 1, 2, 3})
      numbers.insert(numbers.end(), {near + 7, near + 7 + (Integer(1) << 64 * word)});
    numbers.insert(numbers.end(), {near - 1, near, near + (kMax64 - 1), near + 1, near - 1});
  }
  std::string written;
  std::string expected;
  RowWriter(std::array{std::string()}, "\n", false, 1, [&](std::string_view text) {
    written += text;
  }).write(numbers.size(), 400, [&](Cells& cells, size_t row) { cells.add(numbers[row]); });
  for (const Integer& number : numbers) expected += to_gmp(number).get_str() + "\n";
  EXPECT_TRUE(written == expected);
}

TEST(RowWriter, PassesOnWhatAnyThreadThrows) {
  constexpr size_t kRows = 100'000;
  size_t bytes = 0;
  RowWriter writer(std::array{std::string()}, "\n", false, 4,
                   [&](std::string_view text) { bytes += text.size(); });
  const auto write_failing_at = [&](size_t failing_row) {
    writer.write(kRows, 64, [failing_row](Cells& cells, size_t row) {
      if (row == failing_row) throw std::bad_alloc();
      cells.add(uint64_t{7});
    });
  };
  for (size_t row = 0; row < kRows; row += kRows / 9) EXPECT_THROW(write_failing_at(row), std::bad_alloc);
  bytes = 0;
  write_failing_at(kRows);
  EXPECT_EQ(bytes, 2 * kRows);
}

}  // namespace
}  // namespace gpuprimes::test::rows

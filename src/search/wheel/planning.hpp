// Chooses each block's wheel, depth and size by what they cost.
#pragma once

#include "search/wheel/block.hpp"

namespace gpuprimes::wheel {

/// Nanoseconds, on one core or on a whole H100.
struct Costs {
  double block;
  double listed_prime;  ///< For each number up to the depth, once in a question.
  double column_prime;  ///< For each member of a block, on the host.
  double large_prime;   ///< The same on the device.
  double column;
  double bit;
  double table_bit;
  double sparse_word;   ///< One that is read alone, as a multiple of one that is read with all.
  double column_visit;  ///< By a prime, for each member.
  double column_mark;
  double large_visit;  ///< Of a unit, for each pair of members.
  double large_mark;
  double candidate;
  double narrow_step;          ///< Of a test to base 2.
  double wide_step;            ///< The same for three limbs.
  double narrow_confirmation;  ///< In such tests.
};

/// What a planner knows of a worker.
struct Hardware {
  Costs costs;
  uint64_t unit_columns = 1;  ///< Only a device has several, and can spread a wheel.
  uint64_t strip_rows = 128;
  uint64_t local_words = 0;  ///< For a device's unit and tables, or the host's tables.
  uint64_t groups = 1;
  uint64_t most_candidates = kMax32;  ///< In a unit.
  uint64_t most_matches = kMiB;       ///< In a block that lists them.
  uint64_t most_depth = 0;
  double block_seconds = 0;  ///< A longer block would gain little, and a checkpoint loses all of it.

  static Hardware host();
  static Hardware device(bool is_gpu, uint64_t local_words, uint64_t groups, uint64_t memory_budget);
  /// The words that a device needs beside its unit and the tables themselves.
  [[nodiscard]] uint64_t words_beside_tables(uint64_t tables) const;
};

struct Planner {
  Hardware hardware;
  bool witness = false;   ///< It takes other wheels and depths than any planner that is none.
  double all_starts = 0;  ///< Of the blocks that share one list of primes.

  /// Its seconds are infinite if the block is too large for any plan.
  [[nodiscard]] Plan plan(const Block& block) const;
  /// How many of these starts make the best block of about so many seconds.
  [[nodiscard]] u128 best_count(Block block, double seconds) const;
};

}  // namespace gpuprimes::wheel

// Cuts a chunk into blocks for a sieve, and makes the chunk's part from what that finds.
#pragma once

#include "search/wheel/layout.hpp"
#include "search/wheel/search.hpp"

namespace gpuprimes::wheel {

/// Empty if the block must be smaller.
using SearchBlock =
    std::function<std::optional<Found>(const Block&, const Plan&, const Layout&, const StopCheck&)>;

/// The first block that a planner would take of these starts, all of which a sieve can take.
Block first_block(const Search& search, const MatchOdds& odds, size_t pattern, Starts starts,
                  const Hardware& hardware);

/// One worker's own.
class ChunkSearcher {
 public:
  /// The first three must outlive it.
  ChunkSearcher(const Search& search, const MatchOdds& odds, StrikingPrimes& primes, const Hardware& hardware,
                const WorkerSettings& settings, double slowness);

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t position) const;
  void compute(Range chunk, const SearchBlock& search_block, const PartSink& sink);

 private:
  class Results;

  /// Returns how many of the starts it took.
  u128 take_block(Block block, size_t pattern, const SearchBlock& search_block, Results& results,
                  const StopCheck& check_stop);

  const Search& search_;
  const MatchOdds& odds_;
  StrikingPrimes& primes_;
  Planner planner_;
  Range positions_;
  uint64_t lanes_;
  uint64_t threads_;
  u128 opening_;
  double slowness_;  ///< Measured seconds for each planned one.
};

}  // namespace gpuprimes::wheel

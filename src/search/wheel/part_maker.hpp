#pragma once

#include "search/wheel/search.hpp"

namespace gpuprimes::wheel {

/// Collects a chunk's matches, pattern by pattern and within each in the order of their blocks.
class PartMaker {
 public:
  PartMaker(const Search& search, Range chunk);

  void add_match(u128 start, size_t pattern);
  /// Unless it has each match, a block lies within one interval and the tally has one class.
  void add_block(const Block& block, size_t pattern, Found found);
  void end_pattern();
  void emit(const PartSink& sink);

 private:
  /// The matches are all in the interval and the class of `start`.
  void add_to_tally(u128 start, uint64_t count, Sum192 sum);

  const Search& search_;
  Range chunk_;
  u128 first_interval_;
  uint64_t found_ = 0;
  std::vector<uint64_t> words_;
  std::vector<Match> matches_;
  size_t merged_ = 0;
};

}  // namespace gpuprimes::wheel

// Whether a question with a filter goes to the wheel search, or to a scan or Gourdon's algorithm.
#pragma once

#include "api/wide_scans.hpp"

namespace gpuprimes {

/// The first stage of every wheel search, by which a checkpoint tells it from the other routes.
struct WheelMark {
  static constexpr uint64_t kWord = 0x6c65656877206120;

  uint64_t word = kWord;
  uint64_t shift = 0;  ///< Of its positions.
  void fields(auto& words) {
    words(word, shift);
    words.require(word == kWord);
  }
};

/// These two follow a checkpoint if it has begun the question, and otherwise the options and the costs.
bool tabulates_by_wheel(Run& run, const WideMatches& matches, const WideTable& table);
bool lists_by_wheel(Run& run, const WideMatches& matches, uint64_t limit);

/// For a question that only the wheel search can answer, if the options name a scan's algorithm.
void warn_that_it_takes_the_wheel(Session& session);

}  // namespace gpuprimes

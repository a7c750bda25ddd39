// What some attempts of a RandomSearch have found.
#pragma once

#include "wheel/device_big_members.hpp"
#include "wheel/search.hpp"

namespace gpuprimes::wheel {

/// Keeps the offsets whose members all pass both tests.
using KeepMatches = std::function<void(const Forms&, const StartAt&, std::vector<u128>& offsets)>;

inline KeepMatches keeping_with(DeviceBigMembers& tester) {
  return [&tester](const Forms& pattern, const StartAt& start_at, std::vector<u128>& offsets) {
    tester.keep_matches(pattern, start_at, offsets);
  };
}

/// Matches, and big candidates that wait so that they can be tested together.
struct RandomFinds {
  std::vector<Match> matches;
  std::vector<Match> candidates;
  std::vector<Integer> starts;  ///< Of the candidates.

  /// Adds the candidates that pass to the matches, and puts all in order.
  void finish(const Constellation& constellation, const KeepMatches& keep_matches,
              const StopCheck& check_stop) {
    const StartAt start_at = [this](u128 index) { return starts[low_half(index)]; };
    for (size_t pattern = 0; pattern < constellation.patterns.size(); ++pattern) {
      std::vector<u128> indices;
      for (size_t index = 0; index < candidates.size(); ++index) {
        if (candidates[index].pattern == pattern) indices.push_back(index);
      }
      const Forms& forms = constellation.patterns[pattern];
      keep_matches(forms, start_at, indices);
      for (const u128 index : indices) {
        if (constellation.is_confirmed(forms, starts[low_half(index)], check_stop))
          matches.push_back(candidates[low_half(index)]);
      }
    }
    std::ranges::sort(matches, {},
                      [](const Match& match) { return std::pair(from_public(match.index), match.pattern); });
  }
};

}  // namespace gpuprimes::wheel

// A wheel search is a row of stages, since the members of each are of one size.
#pragma once

#include "questions/matches.hpp"
#include "wheel/search.hpp"

namespace gpuprimes {

/// These two have all the starts of the range, which may be none, and no shift.
wheel::Search tally_search(const Session& session, const Matches& matches, const Table& table);
wheel::Search list_search(const Matches& matches, uint64_t limit);

class WheelStages {
 public:
  /// Refuses at once what cannot be finished, unless a limit may end it first.
  WheelStages(Run& run, const Matches& matches, wheel::Search whole);

  [[nodiscard]] const wheel::Search& whole() const { return whole_; }
  /// For a search of many stages, of which none alone might be worth starting a GPU.
  void expect_whole() const;
  /// Empty if all are done.
  [[nodiscard]] std::optional<wheel::Search> next_stage(const RowProgress& progress) const;
  /// For such a stage or its beginning, past which it moves the progress. Unless the consumer
  /// `finds_matches`, the odds say nothing about how many results to expect.
  void execute(const wheel::Search& stage, Consumer& consumer, RowProgress& progress,
               bool finds_matches = true);

 private:
  [[nodiscard]] Route route_for(const wheel::Search& stage, Range rest) const;

  Run& run_;
  wheel::Search whole_;
  const Constellation& constellation_;
  MatchOdds odds_;
};

}  // namespace gpuprimes

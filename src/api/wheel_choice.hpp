// Whether a question with a filter goes to the wheel search, or to a scan or Gourdon's algorithm.
#pragma once

#include "api/wide_scans.hpp"

namespace gpuprimes {

/// These two follow a checkpoint if it has begun the question, and otherwise the options and the costs.
bool tabulates_by_wheel(Run& run, const WideMatches& matches, const WideTable& table);
bool lists_by_wheel(Run& run, const WideMatches& matches, uint64_t limit);

/// For a question that only the wheel search can answer, if the options name a scan's algorithm.
void warn_that_it_takes_the_wheel(Session& session);

}  // namespace gpuprimes

// The steps that the Engine's questions are made of. Each is one stage of a run.
#pragma once

#include "api/run.hpp"
#include "scan/listing/listing.hpp"
#include "scan/tally/tally_consumer.hpp"

namespace gpuprimes {

/// Plans the question and runs it into the consumer.
void ask(Run& run, const Question& question, Consumer& consumer);

/// Returns the number of matches.
uint64_t ask_tally(Run& run, Range range, const Selection& selection, const Table& table,
                   const TallyConsumer::Receive& receive);

/// Counts by finding each match.
uint64_t count_matches(Run& run, Range range, const Selection& selection = {});

struct Listed {
  uint64_t found = 0;
  uint64_t last_start = 0;  ///< For Product::numbers.
};

Listed ask_list(Run& run, Product product, Range range, const Selection& selection, uint64_t limit,
                const std::function<void(const Payload&)>& receive);

}  // namespace gpuprimes

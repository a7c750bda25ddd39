#include "scan/tally/tally_consumer.hpp"

#include <numeric>

#include "scan/checks.hpp"
#include "scan/tally/tally.hpp"

namespace gpuprimes {

TallyConsumer::TallyConsumer(const Question& question, bool report_sums, Receive receive)
    : question_(question),
      report_sums_(report_sums),
      receive_(std::move(receive)),
      multiples_done_(question.step == 0 ? 0
                                         : (std::max<uint64_t>(question.range.first, 1) - 1) / question.step),
      counts_(question.classes) {}

bool TallyConsumer::accept(const Part& part) {
  const uint64_t classes = question_.classes;
  const uint64_t first_cell = tally_cell(question_, part.range.first);
  const uint64_t cells = tally_cell(question_, part.range.last) - first_cell + 1;
  std::span<const uint64_t> words = part.payload.as<uint64_t>();
  require(words.size() == cells * (classes + 2), part.range, "has the wrong length");
  require(part.found <= width(part.range), part.range, "has more matches than numbers");
  found_ += part.found;
  if (question_.selection.is_every_prime()) {
    require_possible_count(part.range, part.found);
    require_possible_count({question_.range.first, part.range.last}, found_);
  }

  for (uint64_t cell = 0; cell < cells; ++cell, words = words.subspan(classes + 2)) {
    report_multiples_through((first_cell + cell) * question_.step);
    for (size_t residue = 0; residue < classes; ++residue) counts_[residue] += words[residue];
    sum_ += {words[classes], words[classes + 1]};
  }
  report_multiples_through(part.range.last + question_.selection.reach());
  flush();
  return true;
}

uint64_t TallyConsumer::finish() {
  const uint64_t last = question_.range.last;
  report_multiples_through(last);
  if (question_.step == 0 || last == 0 || last % question_.step != 0) report(last);
  flush();
  return found_;
}

void TallyConsumer::report_multiples_through(uint64_t x) {
  if (question_.step == 0) return;
  while (multiples_done_ < x / question_.step) report(++multiples_done_ * question_.step);
}

void TallyConsumer::report(uint64_t x) {
  for (uint64_t residue = 0; residue < counts_.size(); ++residue) {
    if (counts_[residue] == 0 && std::gcd(residue, question_.classes) != 1) continue;
    rows_.push_back({x, residue, report_sums_ ? sum_ : Uint128{counts_[residue], 0}});
    if (rows_.size() == 8192) flush();
  }
}

void TallyConsumer::flush() {
  if (!rows_.empty()) receive_(rows_);
  rows_.clear();
}

std::vector<uint64_t> TallyConsumer::save() const {
  std::vector<uint64_t> state = {multiples_done_, found_, sum_.low, sum_.high};
  state.insert(state.end(), counts_.begin(), counts_.end());
  return state;
}

void TallyConsumer::restore(std::span<const uint64_t> state) {
  require_state(state.size() == 4 + counts_.size());
  multiples_done_ = state[0];
  found_ = state[1];
  sum_ = {state[2], state[3]};
  counts_.assign(state.begin() + 4, state.end());
}

}  // namespace gpuprimes

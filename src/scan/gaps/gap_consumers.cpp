#include "scan/gaps/gap_consumers.hpp"

#include "scan/checks.hpp"

namespace gpuprimes {

bool GapHistogramConsumer::accept(const Part& part) {
  require(part.payload.bytes.size() == sizeof(GapHistogram), part.range, "has the wrong length");
  const GapHistogram& more = part.payload.as<GapHistogram>().front();
  for (size_t bin = 0; bin < kGapBins; ++bin) histogram_.add(bin, more.counts[bin], more.first_lowers[bin]);
  return true;
}

std::vector<GapCount> GapHistogramConsumer::rows() const {
  std::vector<GapCount> rows;
  for (size_t bin = 0; bin < kGapBins; ++bin) {
    if (histogram_.counts[bin] == 0) continue;
    rows.push_back({std::max<uint64_t>(2 * bin, 1), histogram_.counts[bin], histogram_.first_lowers[bin]});
  }
  return rows;
}

std::vector<GapCount> GapHistogramConsumer::finish() const {
  std::vector<GapCount> result = rows();
  uint64_t covered = 0;
  for (const GapCount& row : result)
    covered = saturating_add(covered, saturating_multiply(row.size, row.count));
  require(covered <= width(range_) && width(range_) - covered <= 2 * kGapLimit, range_,
          "has gaps that do not add up to that range");
  return result;
}

std::vector<uint64_t> GapHistogramConsumer::save() const {
  std::vector<uint64_t> state;
  for (const GapCount& row : rows()) state.insert(state.end(), {row.size, row.count, row.first_lower});
  return state;
}

void GapHistogramConsumer::restore(std::span<const uint64_t> state) {
  for (; !state.empty(); state = state.subspan(3)) {
    require_state(state.size() >= 3 && state[0] < kGapLimit);
    histogram_.add(state[0] / 2, state[1], state[2]);
  }
}

std::vector<Gap> records_of(const std::vector<GapCount>& histogram) {
  std::vector<Gap> records;
  for (size_t i = histogram.size(); i-- > 0;) {
    const GapCount& row = histogram[i];
    if (records.empty() || row.first_lower < records.back().lower) {
      records.push_back({row.first_lower, row.first_lower + row.size});
    }
  }
  std::reverse(records.begin(), records.end());
  return records;
}

bool GapListConsumer::accept(const Part& part) {
  const std::span<const Gap> gaps = part.payload.as<Gap>();
  uint64_t floor = part.range.first;
  for (const Gap& gap : gaps) {
    require(floor <= gap.lower && gap.lower <= part.range.last && gap.lower < gap.upper, part.range,
            "does not ascend within that range");
    floor = gap.upper;
  }
  if (!gaps.empty()) receive_(gaps);
  found_ += gaps.size();
  return true;
}

void GapListConsumer::restore(std::span<const uint64_t> state) {
  require_state(state.size() == 1);
  found_ = state[0];
}

}  // namespace gpuprimes

#include "cli/output/progress_meter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output/console.hpp"

namespace gpuprimes::cli {
namespace {

constexpr double kShortestSpanSeconds = 0.5;
// So the rate is of the latest 75 to 94% of the time. A shorter span would jump when results come in lumps.
constexpr double kSampleGrowth = 4;
// Results come at random, and so many tell their rate to about a fifth.
constexpr uint64_t kFewestToForecast = 25;

// Rounded down, since work that goes on is not at 100%.
std::string percent_text(double share) {
  return fmt::format("{:.1f}%", std::min(std::floor(share * 1000), 999.0) / 10);
}

std::string expectation_text(double matches) {
  return matches < 10    ? fmt::format("{:.2f}", matches)
         : matches < 1e5 ? fmt::format("{:.0f}", matches)
                         : fmt::format("{:.3g}", matches);
}

// Without a forecast, a clock shows that the run is alive.
std::string timing_text(double time, double rest, std::optional<double> rate) {
  return rate ? whole_duration_text(std::max(rest / *rate, 1.0)) + " left"
              : whole_duration_text(time) + " so far";
}

}  // namespace

std::optional<double> RateMeter::update(double time, double amount) {
  const Sample now{time, amount};
  if (!older_) {
    start_ = time;
    older_ = newer_ = now;
  }
  if (time - start_ > kSampleGrowth * (newer_.time - start_)) older_ = std::exchange(newer_, now);
  if (amount != latest_change_.amount) latest_change_ = now;
  const double span = time - older_->time;
  // A few quick results before a long wait say nothing of the rate.
  const bool has_stalled = time - latest_change_.time > 0.7 * span;
  if (span < kShortestSpanSeconds || has_stalled || amount <= older_->amount) return std::nullopt;
  return (amount - older_->amount) / span;
}

bool ProgressMeter::can_tell_share(const Milestone& milestone) const {
  const double share_found = static_cast<double>(milestone.found) / static_cast<double>(limit_);
  // A search that is well into its range, and far from its limit, will probably end with the range.
  const bool ends_with_range = milestone.share > std::max(2 * share_found, 0.01);
  return limit_ == kNoLimit || milestone.found >= kFewestToForecast || ends_with_range;
}

std::string ProgressMeter::describe(const Milestone& milestone, const std::string& timing) const {
  std::vector<std::string> parts;
  if (can_tell_share(milestone)) parts.push_back(percent_text(milestone.share));
  if (limit_ != kNoLimit) parts.push_back(fmt::format("{} of {} found", milestone.found, limit_));
  if (const std::optional<Expectation>& expected = milestone.expected) {
    if (limit_ == kNoLimit) parts.push_back(fmt::format("{} found", milestone.found));
    parts.back() +=
        fmt::format(" ({} expected{})", expectation_text(expected->so_far),
                    limit_ == kNoLimit ? ", " + expectation_text(expected->in_all) + " in all" : "");
  }
  if (!timing.empty()) parts.push_back(timing);
  if (milestone.position) parts.push_back("at " + to_string(*milestone.position));
  return fmt::format("{}", fmt::join(parts, ", "));
}

ProgressWords ProgressMeter::update(double time, const Milestone& reached) {
  const std::optional<double> pace = share_.update(time, reached.share);
  ProgressWords words{
      describe(reached),
      describe(reached, timing_text(time, 1 - reached.share, can_tell_share(reached) ? pace : std::nullopt))};
  if (!reached.position) return words;
  const u128 position = from_public(*reached.position);
  first_position_ = std::min(first_position_.value_or(position), position);
  if (const std::optional<double> rate =
          amount_.update(time, static_cast<double>(position - *first_position_)))
    words.line += fmt::format(", {:.2g} numbers/s", *rate);
  return words;
}

ProgressWords ProgressMeter::update_input(double time, double bytes_done, double size) {
  const std::optional<double> rate = amount_.update(time, bytes_done);
  const std::string reached =
      (size > 0 ? percent_text(bytes_done / size) : size_text(bytes_done)) + " of the input";
  return {reached, fmt::format("{}, {}{}", reached,
                               timing_text(time, size - bytes_done, size > 0 ? rate : std::nullopt),
                               rate ? fmt::format(", {}/s", size_text(*rate)) : "")};
}

}  // namespace gpuprimes::cli

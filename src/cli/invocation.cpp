#include "cli/invocation.hpp"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "cli/interrupts.hpp"
#include "cli/output/console.hpp"
#include "cli/output/json.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/settings.hpp"
#include "math/patterns/constellation.hpp"
#include "os/path.hpp"
#include "text/patterns.hpp"
#include "text/spelling.hpp"

namespace gpuprimes::cli {
namespace {

constexpr double kSecondsBetweenSaves = 3;
constexpr std::string_view kProbable =
    "primes from 3.3e24 on are probable (Baillie-PSW); --prove proves them below 2^128";

Algorithm applicable_algorithm(const Arguments& arguments) {
  const Algorithm algorithm = read_algorithm(arguments.choice("--algorithm"));
  const std::string_view command = arguments.command->name;
  if (algorithm == Algorithm::gourdon) {
    if (command != "count" && command != "sum" && command != "nth") {
      refuse(
          "--algorithm gourdon does not apply to {}; it counts primes without finding them, for count, sum "
          "and "
          "nth",
          command);
    }
    for (const OptionKey option : OptionKeys{"--tuplets", "--pattern"}) {
      if (arguments.has(option))
        refuse("--algorithm gourdon does not apply with {}; leave it out", option->name);
    }
  }
  if (algorithm == Algorithm::wheel && !OptionKey("--residue")->applies_to(*arguments.command))
    refuse("--algorithm wheel does not apply to {}; it serves list, count, sum, nth, next, prev and random",
           command);
  return algorithm;
}

Options question_options(const Arguments& arguments) {
  arguments.refuse_without("--checkpoint-every", "--checkpoint");
  Options options = read_options(arguments);
  options.algorithm = applicable_algorithm(arguments);
  options.prove = arguments.has("--prove");
  return options;
}

std::string_view name_in_summary(Algorithm algorithm) {
  if (algorithm == Algorithm::trial) return "trial division";
  if (algorithm == Algorithm::gourdon) return "Gourdon";
  if (algorithm == Algorithm::wheel) return "wheel search";
  return algorithm == Algorithm::test ? "primality test" : to_string(algorithm);
}

}  // namespace

Invocation::Invocation(const Arguments& arguments, Delivery delivery)
    : arguments_(arguments),
      delivery_(delivery),
      options_(question_options(arguments)),
      results_(arguments, delivery == Delivery::streamed, options_.threads),
      commentary_(arguments, delivery == Delivery::streamed) {
  if (arguments.has("--checkpoint")) open_checkpoint();
  options_.on_progress = [this](const Progress& /*progress*/) {
    if (delivery_ != Delivery::batches || follows_engine_ || engine_->last_run().factoring) {
      results_.output().die_if_reader_left();
      commentary_.update(engine_->last_run());
    }
    if (deadline_ && since_asked_.seconds() > *deadline_) return false;
    return !(checkpoint_ && interrupted());
  };
  since_asked_ = {};
  engine_.emplace(options_);
  say_what_threads_limit(arguments, requested_devices(arguments));
}

void Invocation::open_checkpoint() {
  const double seconds = arguments_.seconds("--checkpoint-every").value_or(kSecondsBetweenSaves);
  options_.checkpoint = &checkpoint_.emplace(
      os::path_from(arguments_.text("--checkpoint")), seconds,
      delivery_ == Delivery::streamed ? results_.checkpoint_hooks() : Checkpoint::Output{});
  allow_time_to_save();
}

void Invocation::cancel_after(std::optional<double> seconds) {
  deadline_ = seconds ? std::optional(since_asked_.seconds() + *seconds) : std::nullopt;
}

void Invocation::say_that_it_is_probable() {
  if (!std::exchange(said_probable_, true) && !arguments_.has("--quiet")) print_problem(kProbable);
}

// Ctrl-C is how such a search ends, and that removes a partial file.
void Invocation::refuse_to_lose_rows(const Query& query) {
  const bool is_endless =
      query.is_open_ended && !arguments_.has("--limit") && !Constellation::of(query.filter).is_finite();
  if (!is_endless || !results_.output().is_file() || (checkpoint_ && delivery_ == Delivery::streamed)) return;
  refuse(
      "a search with no end would never complete the file {}; give it an end or a --limit, or redirect its "
      "output with >",
      shown(arguments_.text("--output")));
}

void Invocation::describe(const Query& query) {
  refuse_to_lose_rows(query);
  // A histogram's limit only shortens its output.
  if (!arguments_.has("--histogram")) commentary_.set_limit(query.limit);
  const IntegerRange range = query.whole.value_or(query.range());
  results_.describe("first", to_string(range.first));
  results_.describe("last", query.is_open_ended ? Value() : to_string(range.last));
  describe_options(query.filter);
}

void Invocation::describe_options(const Filter& filter) {
  for (const OptionKey option : OptionKeys{"--limit", "--tuplets", "--mod", "--residue", "--every",
                                           "--powers", "--min", "--bits", "--seed"}) {
    if (const std::optional<Integer> value = arguments_.number(option)) {
      results_.describe(std::string(option->name.substr(2)), to_string(*value));
    }
  }
  if (arguments_.has("--pattern")) results_.describe("pattern", pattern_text(filter));
  if (filter.consecutive) results_.describe("consecutive", true);
  if (arguments_.has("--min-merit")) results_.describe("min_merit", arguments_.text("--min-merit"));
  if (arguments_.has("--part")) results_.describe("part", arguments_.text("--part"));
}

void Invocation::account() {
  const RunInfo& latest = engine_->last_run();
  totals_.algorithm = latest.algorithm;
  totals_.is_probable = totals_.is_probable || latest.is_probable;
  found_ += latest.found_in_full;
  totals_.threads = latest.threads;
  if (latest.local_size * latest.groups >= totals_.local_size * totals_.groups) {
    totals_.local_size = latest.local_size;
    totals_.groups = latest.groups;
  }
  totals_.device_memory_bytes = std::max(totals_.device_memory_bytes, latest.device_memory_bytes);
  for (const std::string& device : latest.devices) {
    // Like devices have one name, and each is listed.
    if (std::ranges::count(totals_.devices, device) < std::ranges::count(latest.devices, device)) {
      totals_.devices.push_back(device);
    }
  }
  for (double Timings::*part : {&Timings::discovery, &Timings::build, &Timings::kernel, &Timings::transfer,
                                &Timings::sort, &Timings::output}) {
    totals_.seconds.*part += latest.seconds.*part;
  }
}

void Invocation::account_start_up() { totals_.seconds.discovery += engine_->last_run().seconds.discovery; }

std::string Invocation::place() const {
  std::vector<std::string> names;
  std::vector<std::string> seen;
  for (const std::string& device : totals_.devices) {
    if (std::ranges::count(seen, device) != 0) continue;
    seen.push_back(device);
    const ptrdiff_t copies = std::ranges::count(totals_.devices, device);
    names.push_back(copies == 1 ? device : fmt::format("{} x {}", copies, device));
  }
  if (names.empty()) names.emplace_back("host");
  return fmt::format("{} ({})", fmt::join(names, ", "), name_in_summary(totals_.algorithm));
}

void Invocation::print_times(double total_seconds) const {
  const Timings& seconds = totals_.seconds;
  const std::pair<std::string_view, double> lines[] = {
      {"start-up", seconds.startup()}, {"  discovery", seconds.discovery}, {"  kernel build", seconds.build},
      {"compute", seconds.compute},    {"  kernel", seconds.kernel},       {"  transfer", seconds.transfer},
      {"  sort", seconds.sort},        {"  output", seconds.output},       {"total", total_seconds}};
  std::string text = fmt::format("Time on {}:\n", place());
  for (const std::pair<std::string_view, double>& line : lines) {
    text += fmt::format("  {:16}{:>10}\n", line.first, duration_text(line.second));
  }
  text += fmt::format("  {:16}{:>7.1f} MiB\n", "device memory",
                      static_cast<double>(totals_.device_memory_bytes) / (1 << 20));
  if (totals_.groups != 0)
    text += fmt::format("  {:16}{:>7}\n  {:16}{:>7}\n", "group size", totals_.local_size, "groups",
                        totals_.groups);
  print_note(fmt::format("{}  {:16}{:>7}", text, "host threads", totals_.threads));
}

void Invocation::leave_unfinished() {
  is_unfinished_ = true;
  results_.keep_older_file_if_empty();
}

void Invocation::finish(const std::optional<Summary>& summary) {
  if (delivery_ != Delivery::batches) account();
  commentary_.finish(engine_->last_run());
  totals_.seconds.compute = std::max(0.0, since_asked_.seconds() - totals_.seconds.startup());
  const double total_seconds = arguments_.started.seconds();
  Record ending;
  if (summary) ending.push_back({"found", to_string(found_)});
  ending.push_back({"certainty", std::string(is_probable() ? "probable" : "proven")});
  results_.finish(to_json(ending, totals_, total_seconds), checkpoint_.has_value());
  if (checkpoint_ && !is_unfinished_) checkpoint_->remove();
  if (summary && !arguments_.has("--quiet")) {
    print_note(fmt::format("Found {} {}{} {} on {}: {} compute, {} start-up{}{}", brief_text(found_),
                           summary->noun, found_ == 1 ? "" : "s", summary->searched, place(),
                           duration_text(totals_.seconds.compute), duration_text(totals_.seconds.startup()),
                           is_probable() ? "; " : "", is_probable() ? kProbable : ""));
  }
  if (arguments_.has("--time")) print_times(total_seconds);
}

std::string_view noun_of(const Query& query) {
  constexpr std::string_view kTuplets[] = {"twin pair", "triplet", "quadruplet", "quintuplet", "sextuplet"};
  if (query.filter.tuplets != 0)
    return query.filter.tuplets <= 6 ? kTuplets[query.filter.tuplets - 2] : "tuplet";
  return query.members() == 1 ? "prime" : "group";
}

std::string part_searched(const Query& query, uint64_t found) {
  if (query.whole && found != query.limit)
    return fmt::format("in this part of {}..{}", brief_text(query.whole->first),
                       brief_text(query.whole->last));
  if (found == query.limit || query.is_open_ended) return fmt::format("from {}", brief_text(query.first));
  return fmt::format("in {}..{}", brief_text(query.first), brief_text(query.last));
}

}  // namespace gpuprimes::cli

#include "cli/invocation.hpp"

#include <algorithm>

#include "cli/interrupts.hpp"
#include "cli/output/console.hpp"
#include "cli/output/json.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/settings.hpp"
#include "cli/syntax/spelling.hpp"
#include "os/path.hpp"

namespace gpuprimes::cli {
namespace {

constexpr double kSecondsBetweenSaves = 3;

Algorithm applicable_algorithm(const Arguments& arguments) {
  const Algorithm algorithm = read_algorithm(arguments.choice("--algorithm"));
  const std::string_view command = arguments.command->name;
  if (algorithm == Algorithm::gourdon) {
    if (command != "count" && command != "nth") {
      refuse(
          "--algorithm gourdon does not apply to {}; it counts primes without finding them, for count and "
          "nth",
          command);
    }
    for (const OptionKey option : OptionKeys{"--tuplets", "--pattern", "--mod"}) {
      if (arguments.has(option))
        refuse("--algorithm gourdon does not apply with {}; use sieve or auto", option->name);
    }
  }
  return algorithm;
}

Options question_options(const Arguments& arguments) {
  arguments.refuse_without("--checkpoint-every", "--checkpoint");
  Options options = read_options(arguments);
  options.algorithm = applicable_algorithm(arguments);
  return options;
}

std::string_view name_in_summary(Algorithm algorithm) {
  if (algorithm == Algorithm::trial) return "trial division";
  if (algorithm == Algorithm::gourdon) return "Gourdon";
  return algorithm == Algorithm::test ? "primality test" : to_string(algorithm);
}

}  // namespace

Invocation::Invocation(const Arguments& arguments, Delivery delivery)
    : arguments_(arguments),
      delivery_(delivery),
      options_(question_options(arguments)),
      results_(arguments, delivery == Delivery::streamed) {
  if (arguments.has("--checkpoint")) open_checkpoint();
  options_.on_progress = [this](const Progress& progress) {
    if (delivery_ != Delivery::batches) {
      results_.output().die_if_reader_left();
      show_progress(progress);
    }
    return !(checkpoint_ && interrupted());
  };
  since_asked_ = {};
  engine_.emplace(options_);
}

void Invocation::open_checkpoint() {
  double seconds = kSecondsBetweenSaves;
  if (arguments_.has("--checkpoint-every")) {
    const std::string text = arguments_.text("--checkpoint-every");
    seconds = static_cast<double>(read_number("--checkpoint-every", text, parse_millionths)) / 1e6;
  }
  options_.checkpoint = &checkpoint_.emplace(
      os::path_from(arguments_.text("--checkpoint")), seconds,
      delivery_ == Delivery::streamed ? results_.checkpoint_hooks() : Checkpoint::Output{});
  allow_time_to_save();
}

void Invocation::describe(Range range) {
  results_.describe("first", std::to_string(range.first));
  results_.describe("last", std::to_string(range.last));
  for (const OptionKey option :
       OptionKeys{"--limit", "--tuplets", "--mod", "--residue", "--every", "--powers", "--min"}) {
    if (const std::optional<uint64_t> value = arguments_.number(option)) {
      results_.describe(std::string(option->name.substr(2)), std::to_string(*value));
    }
  }
  std::string offsets;
  for (const uint64_t offset : read_filter(arguments_).pattern) offsets += fmt::format(",{}", offset);
  if (!offsets.empty()) results_.describe("pattern", offsets.substr(1));
}

void Invocation::show_progress(const Progress& progress) {
  if (!arguments_.has("--quiet")) meter_.update(progress);
}

void Invocation::account() {
  const RunInfo& latest = engine_->last_run();
  totals_.algorithm = latest.algorithm;
  totals_.found += latest.found;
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
  return fmt::format("{} ({})", join(std::vector<std::string_view>(names.begin(), names.end()), ", "),
                     name_in_summary(totals_.algorithm));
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
  print_note(fmt::format("{}  {:16}{:>7.1f} MiB", text, "device memory",
                         static_cast<double>(totals_.device_memory_bytes) / (1 << 20)));
}

void Invocation::finish(const std::optional<Summary>& summary) {
  if (delivery_ != Delivery::batches) account();
  results_.flush();
  clear_status();
  totals_.seconds.compute = std::max(0.0, since_asked_.seconds() - totals_.seconds.startup());
  const double total_seconds = arguments_.started.seconds();
  Record ending;
  if (summary) ending.push_back({"found", std::to_string(totals_.found)});
  results_.finish(to_json(ending, totals_, total_seconds), checkpoint_.has_value());
  if (checkpoint_) checkpoint_->remove();
  if (summary && !arguments_.has("--quiet")) {
    print_note(fmt::format("Found {} {}{} {} on {}: {} compute, {} start-up", totals_.found, summary->noun,
                           totals_.found == 1 ? "" : "s", summary->searched, place(),
                           duration_text(totals_.seconds.compute), duration_text(totals_.seconds.startup())));
  }
  if (arguments_.has("--time")) print_times(total_seconds);
}

int Invocation::finish_search(std::optional<uint64_t> prime, const std::string& why_none) {
  results_.answer(prime ? std::optional(std::to_string(*prime)) : std::nullopt);
  finish();
  if (!prime) print_problem(why_none);
  return prime ? kExitSuccess : kExitNo;
}

std::string_view noun_of(const Filter& filter) {
  constexpr std::string_view kTuplets[] = {"twin pair", "triplet", "quadruplet", "quintuplet", "sextuplet"};
  if (filter.tuplets != 0) return kTuplets[filter.tuplets - 2];
  return filter.members() == 1 ? "prime" : "group";
}

std::string in_range(Range range) { return fmt::format("in {}..{}", range.first, range.last); }

}  // namespace gpuprimes::cli

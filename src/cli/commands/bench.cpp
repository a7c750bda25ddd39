#include <algorithm>
#include <cstdlib>

#include "cli/bench/measure.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/console.hpp"
#include "cli/output/json.hpp"
#include "cli/output/results.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/search.hpp"
#include "cli/syntax/settings.hpp"
#include "cli/syntax/spelling.hpp"

namespace gpuprimes::cli {
namespace {

constexpr std::string_view kTableRow = "{:14} {:9} {:>9} {:>6} {:>9} {:>9} {:>9} {:>9} {:>8}  {}\n";

int list_workloads(const Arguments& arguments) {
  arguments.refuse_operands_after(0);
  for (const OptionKey option : OptionKeys{"--repeats", "--warmup", "--dist", "--algorithm", "--device"}) {
    arguments.refuse_together("--list", option);
  }
  Results results(arguments);
  for (const Workload& workload : named_workloads()) {
    if (results.format() == Format::text) {
      results.add_formatted(fmt::format("{:16}{}{}\n", workload.name, workload.purpose,
                                        workload.is_default ? " (default)" : ""));
    } else {
      results.add_record(
          {{"workload", workload.name}, {"description", workload.purpose}, {"default", workload.is_default}});
    }
  }
  results.finish("{}");
  return kExitSuccess;
}

std::vector<Workload> chosen_workloads(const Arguments& arguments) {
  const std::vector<Workload> named = named_workloads();
  std::vector<std::string_view> names(named.size());
  std::ranges::transform(named, names.begin(), &Workload::name);
  std::vector<Workload> chosen;
  std::vector<std::string> bounds;
  for (const std::string& operand : arguments.operands) {
    const auto found = std::ranges::find(named, operand, &Workload::name);
    if (found != named.end()) {
      chosen.push_back(*found);
    } else if (!operand.empty() && operand.front() >= 'A') {
      refuse("there is no workload {}{}", shown(operand),
             did_you_mean(operand, names, "; see gpuprimes bench --list"));
    } else {
      bounds.push_back(operand);
    }
  }
  if (!bounds.empty() || arguments.has("--dist")) {
    const Search search = read_range(arguments, bounds);
    if (search.last > kMax64)
      refuse("bench takes a range below 2^64; to time another, use count with --time");
    chosen.push_back(range_workload(search.narrow_range()));
  }
  if (chosen.empty()) std::ranges::copy_if(named, std::back_inserter(chosen), &Workload::is_default);
  return chosen;
}

// The algorithms asked for that the workload can run. A default workload may be left with none.
std::vector<Algorithm> chosen_algorithms(const Arguments& arguments, const Workload& workload) {
  if (!arguments.has("--algorithm")) return {workload.algorithms.front()};
  std::vector<Algorithm> chosen;
  const std::string names = arguments.text("--algorithm");
  for (const std::string_view name : split(names, ',')) {
    const Algorithm algorithm = read_algorithm(name);
    if (algorithm == Algorithm::automatic || std::ranges::count(workload.algorithms, algorithm) != 0) {
      chosen.push_back(algorithm);
    } else if (!arguments.operands.empty()) {
      refuse("--algorithm {} does not apply to the workload {}; leave one out", name, workload.name);
    }
  }
  return chosen;
}

class Bench {
 public:
  explicit Bench(const Arguments& arguments)
      : arguments_(arguments),
        options_(read_options(arguments)),
        warmups_(arguments.setting("--warmup").value_or(1)),
        repeats_(arguments.has("--repeats") ? arguments.positive_setting("--repeats") : 3),
        results_(arguments) {
    const char* variable = std::getenv("GPUPRIMES_DEVICE");
    if (options_.device.empty() && variable != nullptr) options_.device = variable;
    if (lower_case(options_.device) != "host") system_ = system_info();
    // Not auto, which would leave these small jobs to the host.
    if (options_.device.empty()) options_.device = system_.gpu ? "gpu" : system_.cpu ? "cpu" : "host";
    options_.on_progress = [this](const Progress& /*progress*/) {
      results_.output().die_if_reader_left();
      return true;
    };
    results_.describe("version", version());
    if (results_.format() != Format::text) return;
    results_.output().set_header(fmt::format(kTableRow, "workload", "algorithm", "median", "spread",
                                             "start-up", "kernel", "transfer", "output", "speed-up",
                                             "device"));
  }

  void run(const Workload& workload, Algorithm algorithm) {
    announce(workload, "one host thread");
    const Baseline baseline = serial_baseline(workload, algorithm);
    std::string expected = workload.known_answer.empty() ? baseline.answer : workload.known_answer;
    if (expected.empty()) {
      announce(workload, "the host, to learn the answer");
      Engine host({.device = "host", .on_progress = options_.on_progress});
      expected = workload.ask(host);
    }
    for (const std::string_view device : split(options_.device, ',')) {
      if (device.empty())
        refuse("--device {} has an empty item; remove the spare comma", shown(options_.device));
      announce(workload, device);
      Options options = options_;
      options.device = device;
      options.algorithm = algorithm;
      if (options.local_memory == 0 && lower_case(device) != "host")
        options.local_memory = workload.local_memory;
      write_row(workload, expected, measure(workload, options, expected, warmups_, repeats_), baseline);
    }
  }

  void finish() {
    clear_status();
    results_.finish(to_json(Record{{"total_seconds", arguments_.started.seconds()}}));
    if (arguments_.has("--quiet") || results_.format() != Format::text) return;
    print_note("Every answer was checked. Speed-up is over one host thread; ~ marks an estimate.");
    if (arguments_.operands.empty())
      print_note("A fast GPU needs larger workloads; see gpuprimes bench --list.");
  }

 private:
  void announce(const Workload& workload, std::string_view place) const {
    if (!arguments_.has("--quiet")) show_status(fmt::format("Running {} on {}", workload.name, place));
  }

  [[nodiscard]] std::string driver_of(const std::string& device_label) const {
    for (const PlatformInfo& platform : system_.platforms) {
      for (const DeviceInfo& device : platform.devices) {
        if (device_label.starts_with(device.name)) return device.driver_version;
      }
    }
    return "";
  }

  void write_row(const Workload& workload, const std::string& answer, const Measurement& measured,
                 const Baseline& baseline) {
    const RunInfo& run = measured.median;
    const Timings& seconds = run.seconds;
    const std::string device =
        join(std::vector<std::string_view>(run.devices.begin(), run.devices.end()), " + ");
    const double spread = (measured.slowest - measured.fastest) / seconds.compute;
    const double speedup = baseline.seconds.value_or(0) / seconds.compute;
    if (results_.format() == Format::text) {
      results_.add_formatted(fmt::format(
          kTableRow, workload.name, to_string(run.algorithm), duration_text(seconds.compute),
          fmt::format("{:.0f}%", 100 * spread), duration_text(seconds.startup()),
          duration_text(seconds.kernel), duration_text(seconds.transfer), duration_text(seconds.output),
          baseline.seconds
              ? fmt::format("{}{:.{}f}x", baseline.estimated ? "~" : "", speedup, speedup < 100 ? 1 : 0)
              : "-",
          device));
      return;
    }
    results_.add_record({{"workload", workload.name},
                         {"device", device},
                         {"driver", driver_of(device)},
                         {"version", version()},
                         {"algorithm", std::string(to_string(run.algorithm))},
                         {"repeats", repeats_},
                         {"median_seconds", seconds.compute},
                         {"min_seconds", measured.fastest},
                         {"max_seconds", measured.slowest},
                         {"spread", spread},
                         {"startup_seconds", seconds.startup()},
                         {"kernel_seconds", seconds.kernel},
                         {"transfer_seconds", seconds.transfer},
                         {"output_seconds", seconds.output},
                         {"baseline_seconds", baseline.seconds ? Value(*baseline.seconds) : Value()},
                         {"baseline_estimated", baseline.estimated},
                         {"speedup", baseline.seconds ? Value(speedup) : Value()},
                         {"device_memory_bytes", run.device_memory_bytes},
                         {"result", answer}});
  }

  const Arguments& arguments_;
  Options options_;
  uint64_t warmups_;
  uint64_t repeats_;
  Results results_;
  SystemInfo system_;
};

}  // namespace

int bench_command(const Arguments& arguments) {
  if (arguments.has("--list")) return list_workloads(arguments);
  std::vector<Workload> workloads = chosen_workloads(arguments);
  for (Workload& workload : workloads) workload.algorithms = chosen_algorithms(arguments, workload);
  Bench bench(arguments);
  for (const Workload& workload : workloads) {
    for (const Algorithm algorithm : workload.algorithms) bench.run(workload, algorithm);
  }
  bench.finish();
  return kExitSuccess;
}

}  // namespace gpuprimes::cli

#include "gpuprimes/maintenance.hpp"

#include "cli/commands/commands.hpp"
#include "cli/output/console.hpp"
#include "cli/output/json.hpp"
#include "cli/output/results.hpp"
#include "cli/output/status_line.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/settings.hpp"

namespace gpuprimes::cli {

int selftest_command(const Arguments& arguments) {
  arguments.refuse_operands_after(0);
  const Options options = read_options(arguments);
  Results results(arguments);
  StatusLine status(arguments);
  status.show("Compiling and checking each kernel");
  const std::vector<SelfTestResult> checks = selftest(options);
  status.end();

  uint64_t failures = 0;
  for (const SelfTestResult& check : checks) {
    const bool passed = check.failure.empty();
    if (results.format() == Format::text) {
      results.add_formatted(
          fmt::format("{:6} {}: {}\n", passed ? "ok" : "FAILED", check.device, check.check));
    } else {
      results.add_record(
          {{"device", check.device}, {"check", check.check}, {"passed", passed}, {"failure", check.failure}});
    }
    if (passed) continue;
    ++failures;
    print_problem(fmt::format("{} failed on {}: {}", check.check, check.device, check.failure));
  }
  results.finish(to_json(Record{{"checks", uint64_t{checks.size()}}, {"failures", failures}}));
  if (failures != 0) {
    print_problem(fmt::format("{} of {} checks failed; update the driver, or use another --device", failures,
                              checks.size()));
    return kExitFailed;
  }
  if (!arguments.has("--quiet")) print_note(fmt::format("All {} checks passed", checks.size()));
  return kExitSuccess;
}

}  // namespace gpuprimes::cli

#include "gpuprimes/maintenance.hpp"

#include "cli/commands/commands.hpp"
#include "cli/output/console.hpp"
#include "cli/output/json.hpp"
#include "cli/output/results.hpp"
#include "cli/output/status_line.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/settings.hpp"

namespace gpuprimes::cli {

int tune_command(const Arguments& arguments) {
  arguments.refuse_operands_after(0);
  const Options options = read_options(arguments);
  Results results(arguments);
  StatusLine status(arguments);
  status.show("Tuning, for up to a minute a device");
  const std::vector<TuningResult> tunings = tune(options);
  status.end();

  for (const TuningResult& tuning : tunings) {
    if (results.format() == Format::text) {
      results.add_formatted(fmt::format("{}: {} by default, {} tuned; {} candidates, {} rejected\nSaved {}\n",
                                        tuning.device, duration_text(tuning.default_seconds),
                                        duration_text(tuning.tuned_seconds), tuning.candidates,
                                        tuning.rejected, tuning.profile.string()));
    } else {
      results.add_record({{"device", tuning.device},
                          {"profile", tuning.profile.string()},
                          {"candidates", uint64_t{tuning.candidates}},
                          {"rejected", uint64_t{tuning.rejected}},
                          {"default_seconds", tuning.default_seconds},
                          {"tuned_seconds", tuning.tuned_seconds}});
    }
  }
  results.finish(to_json(Record{{"total_seconds", arguments.started.seconds()}}));
  return kExitSuccess;
}

}  // namespace gpuprimes::cli

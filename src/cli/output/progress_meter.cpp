#include "cli/output/progress_meter.hpp"

#include <fmt/format.h>

#include "cli/output/console.hpp"

namespace gpuprimes::cli {

void ProgressMeter::update(const Progress& progress) {
  if (stage_done_ <= 0 || progress.stage != stage_ || progress.done < stage_done_) {
    stage_ = progress.stage;
    in_stage_ = {};
    stage_done_ = progress.done;
  }
  if (since_start_.seconds() < 1) return;
  std::string line = stage_.empty() ? "" : stage_ + ": ";
  line += progress.total > 0 ? fmt::format("{:.1f}%", 100 * progress.done / progress.total)
                             : fmt::format("{:.3g} {}", progress.done, progress.unit);
  if (progress.done > stage_done_) {
    const double rate = (progress.done - stage_done_) / in_stage_.seconds();
    line += fmt::format(", {:.3g} {}/s", rate, progress.unit);
    if (progress.total > 0)
      line += fmt::format(", {} left", duration_text((progress.total - progress.done) / rate));
  }
  show_status(line);
}

}  // namespace gpuprimes::cli

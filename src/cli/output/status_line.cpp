#include "cli/output/status_line.hpp"

#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "cli/output/console.hpp"
#include "core/parallel.hpp"

namespace gpuprimes::cli {

StatusLine::StatusLine(const Arguments& arguments) : quiet_(arguments.has("--quiet")) {
  if (!arguments.has("--progress")) return;
  logging_ = start_beside(
      2, [this, started = arguments.started, ended = end_.get_future()] { log_until_ended(started, ended); });
}

void StatusLine::log_until_ended(const Stopwatch& started, const std::future<void>& ended) {
  while (ended.wait_for(std::chrono::seconds(10)) == std::future_status::timeout) {
    std::unique_lock lock(mutex_);
    const std::string line = fmt::format("After {}: {}", whole_duration_text(started.seconds()), text_);
    lock.unlock();
    print_note(line);
  }
}

void StatusLine::show(std::string text) {
  if (!quiet_) show_status(text);
  const std::lock_guard lock(mutex_);
  text_ = std::move(text);
}

void StatusLine::end() {
  if (logging_.valid()) {
    end_.set_value();
    std::exchange(logging_, {}).wait();
  }
  clear_status();
}

}  // namespace gpuprimes::cli

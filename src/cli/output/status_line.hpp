#pragma once

#include <future>
#include <mutex>
#include <string>

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// What the program is doing now: on a terminal unless -q is given, and with --progress as a line for logs
/// every ten seconds, whatever the work is waiting for.
class StatusLine {
 public:
  explicit StatusLine(const Arguments& arguments);
  ~StatusLine() { end(); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  void show(std::string text);
  void end();

 private:
  void log_until_ended(const Stopwatch& started, const std::future<void>& ended);

  bool quiet_;
  std::mutex mutex_;
  std::string text_ = "no progress yet";
  std::promise<void> end_;
  std::future<void> logging_;
};

}  // namespace gpuprimes::cli

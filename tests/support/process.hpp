// Runs a real program, and gives up on one that hangs. POSIX only.
#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gpuprimes::test {

struct Outcome {
  int code = 0;  ///< The exit code, or minus the signal that ended the process.
  std::string out;
  std::string err;
  long peak_kib = 0;
};

/// A process with pipes for its three streams. It and its children are killed if it is abandoned.
class Process {
 public:
  explicit Process(std::vector<std::string> words, std::chrono::seconds limit = std::chrono::seconds(120))
      : deadline_(std::chrono::steady_clock::now() + limit) {
    std::vector<char*> arguments(words.size() + 1);
    for (size_t index = 0; index < words.size(); ++index) arguments[index] = words[index].data();
    std::array<int, 3> child_ends{};
    for (size_t stream = 0; stream < 3; ++stream) {
      int ends[2];
      if (pipe(ends) != 0) throw std::runtime_error("cannot make a pipe");
      for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
      child_ends[stream] = ends[stream == 0 ? 0 : 1];
      streams_[stream] = ends[stream == 0 ? 1 : 0];
    }
    id_ = fork();
    if (id_ < 0) throw std::runtime_error("cannot start a process");
    setpgid(id_, id_);
    if (id_ == 0) {
      for (size_t stream = 0; stream < 3; ++stream) dup2(child_ends[stream], static_cast<int>(stream));
      std::signal(SIGINT, SIG_DFL);  // A shell has its background jobs ignore it.
      execvp(arguments[0], arguments.data());
      _exit(127);
    }
    for (const int end : child_ends) close(end);
  }

  ~Process() {
    for (size_t stream = 0; stream < 3; ++stream) close_stream(stream);
    if (id_ == 0) return;
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// For no more than a pipe holds.
  void send(std::string_view text) const {
    if (write(streams_[0], text.data(), text.size()) != std::ssize(text))
      throw std::runtime_error("cannot send");
  }

  /// Takes the next line of standard output.
  std::string read_line() {
    while (outcome_.out.find('\n') == std::string::npos && streams_[1] >= 0) gather();
    std::string line = outcome_.out.substr(0, outcome_.out.find('\n') + 1);
    outcome_.out.erase(0, line.size());
    return line;
  }

  void signal(int number) const { kill(id_, number); }
  void stop_reading() { close_stream(1); }

  /// Ends the input, and waits for the process.
  Outcome finish() {
    close_stream(0);
    while (streams_[1] >= 0 || streams_[2] >= 0) gather();
    int status = 0;
    rusage usage{};
    wait4(id_, &status, 0, &usage);
    id_ = 0;
    outcome_.code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    outcome_.peak_kib = usage.ru_maxrss;
    return outcome_;
  }

 private:
  void close_stream(size_t stream) {
    if (streams_[stream] >= 0) close(streams_[stream]);
    streams_[stream] = -1;
  }

  void gather() {
    if (std::chrono::steady_clock::now() > deadline_) throw std::runtime_error("timed out: " + outcome_.err);
    pollfd requests[] = {{streams_[1], POLLIN, 0}, {streams_[2], POLLIN, 0}};
    poll(requests, 2, 100);
    for (size_t stream = 1; stream < 3; ++stream) {
      if (requests[stream - 1].revents == 0) continue;
      char block[65536];
      const ssize_t size = read(streams_[stream], block, sizeof block);
      if (size > 0) {
        (stream == 1 ? outcome_.out : outcome_.err).append(block, static_cast<size_t>(size));
      } else {
        close_stream(stream);
      }
    }
  }

  std::chrono::steady_clock::time_point deadline_;
  pid_t id_ = 0;
  std::array<int, 3> streams_{-1, -1, -1};
  Outcome outcome_;
};

}  // namespace gpuprimes::test

// Many short questions, of which each thread of the host asks its own.
#pragma once

#include "runtime/run.hpp"

namespace gpuprimes {

/// Positions are indices. A part says only that its questions have been asked.
class SeparateQuestions final : public HostTask {
 public:
  /// The run that it gets has one thread of the host.
  using Ask = std::function<void(Run&, Range indices)>;

  SeparateQuestions(uint64_t count, bool proves, Ask ask)
      : count_(count), proves_(proves), ask_(std::move(ask)) {}

  [[nodiscard]] Range positions() const override { return {0, count_ - 1}; }
  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& /*settings*/) const override {
    return std::make_unique<HostWorker>(always({1, 4096}), [this](Range chunk, SinkOf<uint8_t> sink) {
      const auto goes_on = [&](const Progress& /*progress*/) {
        sink.check_stop();
        return true;
      };
      Session session({.device = "host", .threads = 1, .on_progress = goes_on, .prove = proves_});
      Run run(session);
      ask_(run, chunk);
      sink.emit({chunk, 0, {}});
    });
  }

 private:
  uint64_t count_;
  bool proves_;
  Ask ask_;
};

}  // namespace gpuprimes

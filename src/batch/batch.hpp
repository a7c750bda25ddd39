// Questions about numbers that the caller brings. Positions are indices into them.
#pragma once

#include "runtime/task.hpp"

namespace gpuprimes {

/// A payload has a byte for each number: 1 if it is prime.
class PrimalityTask final : public Task {
 public:
  explicit PrimalityTask(std::span<const uint64_t> numbers) : numbers_(numbers) {}

  [[nodiscard]] Range positions() const override { return {0, numbers_.size() - 1}; }
  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;
  /// The limit is how fast one thread copies numbers to where the device can fetch them.
  [[nodiscard]] uint64_t lanes_per_gpu() const override { return numbers_.size() > 4'000'000 ? 6 : 1; }

 private:
  std::span<const uint64_t> numbers_;
};

/// A payload has a word for each number, and then all their factors. The word says where its own end.
class FactorTask final : public Task {
 public:
  explicit FactorTask(std::span<const uint64_t> numbers) : numbers_(numbers) {}

  [[nodiscard]] Range positions() const override { return {0, numbers_.size() - 1}; }
  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;
  /// A chunk's last few walks leave the device nearly idle, so other chunks fill it meanwhile.
  [[nodiscard]] uint64_t lanes_per_gpu() const override {
    return std::min<uint64_t>(numbers_.size() / 131'072 + 1, 8);
  }

 private:
  std::span<const uint64_t> numbers_;
};

/// A consumer for answers that are only ever held in memory, and so are never checkpointed.
class BatchConsumer final : public Consumer {
 public:
  explicit BatchConsumer(std::function<void(const Part&)> receive) : receive_(std::move(receive)) {}
  bool accept(const Part& part) override {
    receive_(part);
    return true;
  }
  [[nodiscard]] std::vector<uint64_t> save() const override { return {}; }
  void restore(std::span<const uint64_t> /*state*/) override { require_state(false); }

 private:
  std::function<void(const Part&)> receive_;
};

}  // namespace gpuprimes

// Questions about numbers that the caller brings. Positions are indices into them.
#pragma once

#include "runtime/task.hpp"

namespace gpuprimes {

/// An item is 1 if its number is prime, and else 0. A part's `found` counts the primes.
class PrimalityTask final : public Task {
 public:
  using Item = uint8_t;

  explicit PrimalityTask(std::span<const uint64_t> numbers) : numbers_(numbers) {}

  [[nodiscard]] Range positions() const override { return {0, numbers_.size() - 1}; }
  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;
  /// The limit is how fast one thread copies numbers to where the device can fetch them.
  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const override {
    return numbers_.size() > 4'000'000 ? 6 : 1;
  }

 private:
  std::span<const uint64_t> numbers_;
};

/// A part's `found` counts its numbers. It has an item for each, which says where that number's factors end
/// among the items that follow. That depends on where parts are cut, so verified workers all cut at the same
/// places.
class FactorTask final : public Task {
 public:
  using Item = uint64_t;

  explicit FactorTask(std::span<const uint64_t> numbers) : numbers_(numbers) {}

  [[nodiscard]] Range positions() const override { return {0, numbers_.size() - 1}; }
  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;
  /// A chunk's last few walks leave the device nearly idle, so other chunks fill it meanwhile.
  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const override {
    return std::min<uint64_t>(numbers_.size() / 131'072 + 1, 8);
  }

  static void append(const PartOf<Item>& part, Factorizations& result);

 private:
  std::span<const uint64_t> numbers_;
};

}  // namespace gpuprimes

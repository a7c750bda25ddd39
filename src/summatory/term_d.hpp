#pragma once

#include "summatory/tables.hpp"
#include "summatory/term.hpp"

namespace gpuprimes::gourdon {

/// D: the special leaves whose n = x / (p_b m) is at least p_b^2, each worth -mu(m) phi(n, b - 1).
///
/// Step s of a segment stands for b = k + 1 + s. It counts that prime's leaves in what the earlier primes
/// have left of the segment, and then crosses off the prime's multiples. Each step is one of the term's
/// sieves.
class TermD final : public Term {
 public:
  explicit TermD(std::shared_ptr<const Tables> tables);

  [[nodiscard]] const Tables& tables() const { return *tables_; }
  [[nodiscard]] std::span<const HardStep> steps() const { return steps_; }
  /// How many of the steps can have leaves from this position on.
  [[nodiscard]] size_t steps_from(uint64_t position) const;
  /// About how many leaves lie in a range of n.
  [[nodiscard]] double leaves_in(Range range) const;
  /// What the first k primes leave, for one period after the other.
  [[nodiscard]] std::span<const uint32_t> presieved() const { return presieved_; }
  /// No leaf lies below this, and they are densest just above it.
  [[nodiscard]] uint64_t first_leaf() const { return first_leaf_; }

  [[nodiscard]] size_t sieves() const override { return steps_.size(); }
  [[nodiscard]] Range positions() const override { return {1, parameters().x / parameters().z}; }
  /// A long segment that ends a launch leaves the device nearly idle, so another queue fills it meanwhile.
  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const override {
    return parameters().x >= 300'000'000'000'000'000 ? 2 : 1;
  }
  [[nodiscard]] uint64_t host_window(uint64_t position) const override;
  [[nodiscard]] Stretch compute_on_host(Range window, Workbench& bench,
                                        const StopCheck& check_stop) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;

 private:
  std::shared_ptr<const Tables> tables_;
  std::vector<HardStep> steps_;
  std::vector<uint32_t> presieved_;
  uint64_t first_leaf_;
};

}  // namespace gpuprimes::gourdon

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
  /// A prime's hard leaves have above < m <= through. kernels/gourdon/hard_leaves.cl has the same layout.
  struct Step {
    uint64_t x_over_p;
    uint64_t p;
    uint32_t above;
    uint32_t through;
  };

  /// The periods, in words, of what 7, 11 and 13 leave of the candidates, and of what 17 and 19 leave.
  static constexpr uint64_t kFirstPeriod = 1001;
  static constexpr uint64_t kSecondPeriod = 323;

  explicit TermD(std::shared_ptr<const Tables> tables);

  [[nodiscard]] const Tables& tables() const { return *tables_; }
  [[nodiscard]] std::span<const Step> steps() const { return steps_; }
  /// How many of the steps can have leaves from this position on.
  [[nodiscard]] size_t steps_from(uint64_t position) const;
  /// One period after the other. Primes beyond the first k are not crossed off.
  [[nodiscard]] std::span<const uint32_t> patterns() const { return patterns_; }
  /// No leaf lies below this, and they are densest just above it.
  [[nodiscard]] uint64_t first_leaf() const { return first_leaf_; }

  [[nodiscard]] size_t sieves() const override { return steps_.size(); }
  [[nodiscard]] Range positions() const override { return {1, parameters().x / parameters().z}; }
  [[nodiscard]] uint64_t host_window(uint64_t position) const override;
  [[nodiscard]] Stretch compute_on_host(Range window, const StopCheck& check_stop) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;

 private:
  std::shared_ptr<const Tables> tables_;
  std::vector<Step> steps_;
  std::vector<uint32_t> patterns_;
  uint64_t first_leaf_;
};

}  // namespace gpuprimes::gourdon

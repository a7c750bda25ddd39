#pragma once

#include "summatory/term.hpp"

namespace gpuprimes::gourdon {

/// B: the sum of pi(x / p) over the primes p with y < p <= x^(1/2). Its total weight is their number.
class TermB final : public Term {
 public:
  explicit TermB(const Parameters& parameters) : Term(TermKind::b, parameters) {}

  [[nodiscard]] Range positions() const override { return {1, parameters().x / (parameters().y + 1)}; }
  [[nodiscard]] uint64_t host_window(uint64_t position) const override;
  [[nodiscard]] Stretch compute_on_host(Range window, Workbench& bench,
                                        const StopCheck& check_stop) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;
};

}  // namespace gpuprimes::gourdon

#pragma once

#include <cmath>

#include "math/roots.hpp"
#include "summatory/tables.hpp"
#include "summatory/term.hpp"

namespace gpuprimes::gourdon {

/// The root of x / p, about which the leaves of a prime above x* mirror each other.
inline uint64_t mirror_point(uint64_t x_over_p) {
  ASSERT(x_over_p < uint64_t{1} << 52U);  // so a double gives its root exactly
  return static_cast<uint64_t>(std::sqrt(static_cast<double>(x_over_p)));
}

/// A + C: the special leaves whose n = x / (p m) is below p^2, so that pi(n) gives their value.
class TermAC final : public Term {
 public:
  explicit TermAC(std::shared_ptr<const Tables> tables)
      : Term(TermKind::a_and_c, tables->parameters), tables_(std::move(tables)) {}

  [[nodiscard]] Range positions() const override { return {1, square_root(parameters().x)}; }
  [[nodiscard]] uint64_t host_window(uint64_t position) const override;
  [[nodiscard]] Stretch compute_on_host(Range window, Workbench& bench,
                                        const StopCheck& check_stop) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;

 private:
  std::shared_ptr<const Tables> tables_;
};

}  // namespace gpuprimes::gourdon

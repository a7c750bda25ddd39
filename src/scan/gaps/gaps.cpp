#include "scan/gaps/gaps.hpp"

namespace gpuprimes {

std::optional<Gap> long_gap_after(const Scan& scan, uint64_t lower) {
  if (lower >= scan.range.last) return std::nullopt;
  const std::optional<uint64_t> upper = scan.selection.frame.first_prime_in({lower + 1, scan.range.last});
  if (!upper) return std::nullopt;
  require_result(*upper - lower >= LONG_GAP, {lower, *upper}, "lacks its last prime");
  return Gap{lower, *upper};
}

}  // namespace gpuprimes

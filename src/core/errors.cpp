#include "core/errors.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"

namespace gpuprimes {

void fail_assertion(const char* condition, const char* function) {
  throw WrongResult(
      fmt::format("{} went beyond its limit `{}`; this is a fault in gpuprimes, so please report it",
                  function, condition));
}

void require_argument(bool holds, std::string_view message) {
  if (!holds) throw Error(ErrorKind::invalid_argument, std::string(message));
}

void require_state(bool fits_the_job) {
  require_argument(fits_the_job, "the checkpoint does not fit its own job; remove it to start again");
}

void require_result(bool holds, Range range, std::string_view fault) {
  if (!holds) throw WrongResult(fmt::format("the result for {}..{} {}", range.first, range.last, fault));
}

Error device_failure(std::string_view cause) {
  return {ErrorKind::device_failed,
          fmt::format("{}; run {} on it, or choose another {}", cause, wording.selftest, wording.device)};
}

WrongResult WrongResult::from(std::string_view device, std::string_view fault) {
  return WrongResult(fmt::format("{} cannot be trusted: {}; run {} on it", device, fault, wording.selftest));
}

}  // namespace gpuprimes

// The ways in which the library refuses to go on.
#pragma once

#include <string>
#include <string_view>

#include "gpuprimes/error.hpp"
#include "gpuprimes/types.hpp"

/// Checks a limit where the code assumes it, in every build. It throws, so that no wrong answer follows.
#define ASSERT(condition) ((condition) ? void() : ::gpuprimes::fail_assertion(#condition))

namespace gpuprimes {

[[noreturn]] void fail_assertion(const char* condition, const char* function = __builtin_FUNCTION());

/// For what the caller asked.
void require_argument(bool holds, std::string_view message);
/// For what a checkpoint holds.
void require_state(bool fits_the_job);
/// For what a worker found. Every run can afford these checks; verification is for the subtle faults.
void require_result(bool holds, Range range, std::string_view fault);

/// A device cannot go on, though others may. The message ends in advice.
Error device_failure(std::string_view cause);

/// A result failed a check. No other device is asked instead: nobody knows what else is wrong.
class WrongResult : public Error {
 public:
  explicit WrongResult(const std::string& message) : Error(ErrorKind::device_failed, message) {}
  static WrongResult from(std::string_view device, std::string_view fault);
};

}  // namespace gpuprimes

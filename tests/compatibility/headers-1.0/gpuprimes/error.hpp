#pragma once

#include <stdexcept>
#include <string>

#include "gpuprimes/export.h"

namespace gpuprimes {

/// The values up to 5 are the program's exit codes.
enum class ErrorKind {
  invalid_argument = 2,  ///< Also a damaged checkpoint, or another job's.
  device_missing = 3,
  device_failed = 4,  ///< Also a failed check of a result, and device memory running out.
  io = 5,
  cancelled = 6,
};

/// All that the library throws, besides std::bad_alloc and what a caller's own callbacks throw.
class GPUPRIMES_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace gpuprimes

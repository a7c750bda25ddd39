#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "gpuprimes/error.hpp"

#include "opencl/discovery.hpp"

namespace cl {
class Context;
class Program;
}  // namespace cl

namespace gpuprimes::opencl {

/// Smaller buffers may help.
class OutOfMemory : public Error {
 public:
  explicit OutOfMemory(const std::string& message) : Error(ErrorKind::device_failed, message) {}
};

/// A smaller work-group may help.
class GroupTooLarge : public Error {
 public:
  explicit GroupTooLarge(const std::string& message) : Error(ErrorKind::device_failed, message) {}
};

class PinnedPool;

using Program = std::shared_ptr<cl::Program>;

/// An open device and its programs. Thread-safe.
class Device {
 public:
  /// `label` is its name, made unique among the devices in use.
  Device(FoundDevice found, std::string label);

  [[nodiscard]] const FoundDevice& found() const { return found_; }
  [[nodiscard]] const Traits& traits() const { return found_.traits; }
  [[nodiscard]] uint64_t compute_units() const { return found_.info.compute_units; }
  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] const cl::Context& context() const { return *context_; }
  [[nodiscard]] PinnedPool& pinned_pool() const { return *pinned_pool_; }
  /// The largest power of two that a one-dimensional group may have.
  [[nodiscard]] uint32_t largest_group() const;

  /// A file under kernels/, from memory, the disk cache or the compiler. A newly compiled program is
  /// kept only if `check` does not throw.
  Program program(const std::string& file, const std::string& defines = "",
                  const std::function<void(const Program&)>& check = {});
  /// Spent in program() so far.
  [[nodiscard]] double build_seconds() const { return build_seconds_; }

 private:
  [[nodiscard]] Program load_cached(const std::string& cache_name, const std::string& options) const;
  [[nodiscard]] Program compile(const std::string& source, const std::string& options) const;

  FoundDevice found_;
  std::string label_;
  std::shared_ptr<cl::Context> context_;
  std::shared_ptr<PinnedPool> pinned_pool_;
  std::recursive_mutex mutex_;  // a check may need other programs
  std::map<std::string, Program> programs_;
  double build_seconds_ = 0;
};

}  // namespace gpuprimes::opencl

#pragma once

#include <array>
#include <span>
#include <type_traits>

#include "core/payload.hpp"
#include "core/ranges.hpp"
#include "core/stop_check.hpp"
#include "opencl/device.hpp"
#include "opencl/usage.hpp"

namespace cl {
class Buffer;
class Kernel;
}  // namespace cl

namespace gpuprimes::opencl {

/// Device memory. Copies share it. A kernel sees an empty one as a null pointer.
struct Buffer {
  std::shared_ptr<cl::Buffer> handle;
  uint64_t bytes = 0;
};

std::shared_ptr<cl::Kernel> make_kernel(const Device& device, const Program& program, const char* name);

/// A kernel with its parameter types, less the stamp that the queue supplies. One thread uses it.
template <typename... Parameters>
struct Kernel {
  Kernel(const Device& device, const Program& program, const char* name)
      : handle(make_kernel(device, program, name)) {}
  std::shared_ptr<cl::Kernel> handle;
};

struct Grid {
  uint64_t groups = 1;
  uint64_t group_size = 1;
};

/// One lane's ordered work on a device, within a memory budget. One thread uses it.
///
/// Every read first waits for all launches, and checks that each of their groups signed the stamp.
class Queue {
 public:
  /// Adds what it uses to `usage`.
  Queue(Device& device, uint64_t memory_budget, Usage& usage);
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] uint64_t memory_budget() const { return memory_budget_; }
  /// Runs between launches and while waiting for them. It throws to stop the work.
  void set_stop_check(StopCheck check) { stop_check_ = std::move(check); }

  /// Makes the buffer at least this large. Its content is lost if it has to grow.
  void reserve(Buffer& buffer, uint64_t bytes);
  /// Reserves, and sets this many bytes, a multiple of 4, to zero.
  void zero(Buffer& buffer, uint64_t bytes);
  /// Reserves and writes.
  template <typename Values>
  void upload(Buffer& buffer, const Values& values) {
    write(buffer, std::as_bytes(std::span(values)));
  }

  void read(const Buffer& buffer, std::span<std::byte> target);
  /// Checks the stamp alone. A kernel could loop for ever on a table that a lost launch left unwritten.
  void confirm_launches() { read({}, {}); }
  /// Reads into pinned memory of a `capacity` that should seldom change.
  Payload read_pinned(const Buffer& buffer, uint64_t bytes, uint64_t capacity);
  template <typename T>
  std::vector<T> download(const Buffer& buffer, size_t count) {
    std::vector<T> values(count);
    read(buffer, std::as_writable_bytes(std::span(values)));
    return values;
  }
  /// Host memory that the device reaches several times faster. It returns to a pool when released,
  /// from any thread.
  std::shared_ptr<std::byte> pinned_memory(uint64_t bytes);

  /// A grid for a kernel that loops over `items` and takes any group size up to `largest_group`.
  [[nodiscard]] Grid grid_for(uint64_t items, uint64_t largest_group = 256) const;

  template <typename... Parameters>
  void launch(const Kernel<Parameters...>& kernel, Grid grid,
              const std::type_identity_t<Parameters>&... values) {
    enqueue(*kernel.handle, grid, std::array{argument(values)...});
  }

  [[nodiscard]] Usage& usage() { return usage_; }

 private:
  struct Argument {
    const Buffer* buffer;
    const void* value;
    size_t size;
  };
  struct State;

  static Argument argument(const Buffer& buffer) { return {&buffer, nullptr, 0}; }
  template <typename T>
  static Argument argument(const T& value) {
    return {nullptr, &value, sizeof value};
  }

  void enqueue(cl::Kernel& kernel, Grid grid, std::span<const Argument> arguments);
  void write(Buffer& buffer, std::span<const std::byte> source);
  void read_with_stamp(const Buffer& buffer, std::span<std::byte> target, uint32_t* stamp);
  void wait_until_pending(size_t launches);

  Device& device_;
  uint64_t memory_budget_;
  StopCheck stop_check_;
  std::unique_ptr<State> state_;
  Usage& usage_;
};

}  // namespace gpuprimes::opencl

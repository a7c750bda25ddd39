#pragma once

#include <span>
#include <vector>

#include "core/payload.hpp"
#include "core/ranges.hpp"
#include "core/stop_check.hpp"
#include "opencl/argument.hpp"
#include "opencl/device.hpp"
#include "opencl/usage.hpp"
#include "opencl/work.hpp"

namespace gpuprimes::opencl {

/// One worker's ordered work on a device, within a memory budget. One thread uses it. Counts are of elements.
///
/// Every read first waits for all launches, and checks that each of their groups signed the stamp. It then
/// holds what arrived against a checksum that the device made, or against a second copy.
class Queue {
 public:
  /// Adds what it uses to `usage`.
  Queue(Device& device, uint64_t memory_budget, Usage& usage);
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] uint64_t memory_budget() const { return memory_budget_; }
  [[nodiscard]] Usage& usage() { return usage_; }
  /// Runs between launches and while waiting for them. It throws to stop the work.
  void set_stop_check(StopCheck check) { stop_check_ = std::move(check); }
  void check_stop() const {
    if (stop_check_) stop_check_();
  }

  /// For a queue that serves many short workers. Freeing a buffer can hold up the whole device, so from now
  /// on its sizes are rounded up and it is kept for the next.
  void keep_spare_buffers();

  /// Makes the buffer at least this large. Its content is lost if it has to grow. `zero` and `upload` reserve
  /// too.
  template <typename T>
  void reserve(Buffer<T>& buffer, uint64_t count) {
    reserve_bytes(buffer, count * sizeof(T));
  }
  /// For needs that keep growing. It takes twice what is asked, up to `most`, so that it seldom has to grow.
  template <typename T>
  void reserve_amply(Buffer<T>& buffer, uint64_t count, uint64_t most) {
    if (buffer.bytes < count * sizeof(T)) reserve(buffer, std::max(count, std::min(2 * count, most)));
  }
  template <typename T>
  void zero(Buffer<T>& buffer, uint64_t count) {
    static_assert(sizeof(T) % sizeof(uint32_t) == 0);
    zero_bytes(buffer, count * sizeof(T));
  }
  template <typename T>
  void upload(Buffer<T>& buffer, std::type_identity_t<std::span<const T>> values) {
    write_bytes(buffer, std::as_bytes(values));
  }

  /// For a table that other queues read too. It is outside the budget, and may be stopped on its way.
  template <typename T>
  Buffer<T> upload_shared(std::span<const T> values) {
    return {upload_shared_bytes(std::as_bytes(values))};
  }

  template <typename T>
  void read(const Buffer<T>& buffer, std::type_identity_t<std::span<T>> target) {
    Stamp stamp;
    read_bytes(buffer, std::as_writable_bytes(target), stamp, Checksum::if_large);
  }
  template <typename T>
  std::vector<T> download(const Buffer<T>& buffer, uint64_t count) {
    std::vector<T> values(count);
    read(buffer, values);
    return values;
  }
  /// A list that arrives as fast as the bus allows may skip the checksum, since a second pass would slow it.
  enum class Checksum { compared, if_large, skipped };
  /// Reads into pinned memory of a `capacity` that should seldom change.
  template <typename T>
  PayloadOf<T> read_pinned(const Buffer<T>& buffer, uint64_t count, uint64_t capacity,
                           Checksum checksum = Checksum::compared) {
    return read_pinned_bytes(buffer, count * sizeof(T), capacity * sizeof(T), checksum).template as<T>();
  }
  /// For a part of a list, whose kernel has checked it. A small one in a large buffer would escape the bound
  /// on waiting memory, so it gets memory of its own.
  template <typename T>
  PayloadOf<T> read_listed(const Buffer<T>& buffer, uint64_t count, uint64_t capacity) {
    if (count < capacity / 8) return download(buffer, count);
    return read_pinned(buffer, count, capacity, Checksum::skipped);
  }
  /// Checks the stamp alone. A kernel could loop for ever on a table that a lost launch left unwritten.
  void confirm_launches() { read(Buffer<std::byte>{}, {}); }
  /// Host memory that the device reaches several times faster. It returns to a pool when released,
  /// from any thread.
  template <typename T>
  std::shared_ptr<T[]> pinned_memory(uint64_t count) {
    return std::reinterpret_pointer_cast<T[]>(pinned_bytes(count * sizeof(T)));
  }

  /// `call` is one of the structs in gpuprimes::kernels. Its file must have been built, and one that needs
  /// defines is given as `program`. This is the only place where launches are sized.
  template <typename Call>
  void launch(const Work& work, const Call& call, const Program& program = nullptr) {
    enqueue(Call::kFile, program, Call::kName, work, call.in_order());
  }

 private:
  struct State;
  struct Kernel;
  /// As kernels/common/launch.cl describes it.
  struct Stamp {
    uint32_t groups = 0;
    uint32_t faults = 0;
    uint32_t checksums = 0;
  };

  void reserve_bytes(Memory& memory, uint64_t bytes);
  cl::Buffer new_buffer(uint64_t bytes);
  void await_uploads();
  void zero_bytes(Memory& memory, uint64_t bytes);
  void write_bytes(Memory& memory, std::span<const std::byte> source);
  void write_at(const Memory& memory, uint64_t offset, std::span<const std::byte> source);
  Memory upload_shared_bytes(std::span<const std::byte> source);
  [[noreturn]] void refuse_more_memory() const;
  void read_bytes(const Memory& memory, std::span<std::byte> target, Stamp& stamp, Checksum checksum);
  Payload read_pinned_bytes(const Memory& memory, uint64_t bytes, uint64_t capacity, Checksum checksum);
  void launch_checksum(const Memory& memory, uint64_t bytes);
  std::shared_ptr<std::byte> pinned_bytes(uint64_t bytes);
  void enqueue(const char* file, const Program& program, const char* name, const Work& work,
               std::span<const Argument> arguments);
  Kernel& kernel_named(const char* file, const Program& program, const char* name);
  [[nodiscard]] uint64_t group_size(const Kernel& kernel, const Work& work) const;
  void enqueue_slice(Kernel& kernel, Range units, uint64_t groups, uint64_t size, const Work& work);
  void wait_until_pending(size_t launches);

  Device& device_;
  uint64_t memory_budget_;
  StopCheck stop_check_;
  std::unique_ptr<State> state_;
  Usage& usage_;
};

}  // namespace gpuprimes::opencl

// The seam under every question:
//   chunks of a range -> workers, in any order -> parts -> one consumer, ascending, once.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpuprimes/error.hpp"
#include "gpuprimes/options.hpp"

#include "core/integers.hpp"

namespace gpuprimes {

/// Bytes together with whatever keeps them alive, so that a device's buffer reaches the consumer uncopied.
struct Payload {
  std::shared_ptr<const void> owner;
  std::span<const std::byte> bytes;

  template <typename T>
  static Payload of(std::vector<T> values) {
    const std::shared_ptr<const std::vector<T>> kept = std::make_shared<std::vector<T>>(std::move(values));
    return {kept, std::as_bytes(std::span(*kept))};
  }

  template <typename T>
  [[nodiscard]] std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

/// The result for a stretch of positions. The question says how the payload is laid out.
struct Part {
  Range range;
  uint64_t found = 0;
  Payload payload;
};

/// Called often during long work. It throws when the work is no longer wanted.
using StopCheck = std::function<void()>;

/// Where a worker puts the parts of its chunk. Both calls throw when the chunk is no longer wanted.
struct PartSink {
  std::function<void(Part)> emit;
  StopCheck check_stop;
};

/// The chunk sizes that suit a worker: multiples of `smallest` up to `largest`.
struct ChunkSizes {
  uint64_t smallest = 1;
  uint64_t largest = kMax64;
};

/// What a worker has used so far.
struct Usage {
  double kernel_seconds = 0;
  double transfer_seconds = 0;
  double sort_seconds = 0;
  uint64_t peak_device_bytes = 0;

  Usage& operator+=(const Usage& other) {
    kernel_seconds += other.kernel_seconds;
    transfer_seconds += other.transfer_seconds;
    sort_seconds += other.sort_seconds;
    peak_device_bytes += other.peak_device_bytes;
    return *this;
  }
};

/// A host thread, a device's lane or another process. One thread at a time uses it.
class Worker {
 public:
  virtual ~Worker() = default;
  [[nodiscard]] virtual ChunkSizes chunk_sizes(uint64_t position) const = 0;
  /// Emits parts that cover the chunk, in ascending order.
  virtual void compute(Range chunk, const PartSink& sink) = 0;
  [[nodiscard]] virtual Usage usage() const { return {}; }
};

/// A worker and what the scheduler knows of it.
struct Lane {
  std::string device;  ///< Lanes of one device share this name, and no others do.
  std::unique_ptr<Worker> worker;
  double positions_per_second = 0;  ///< Learned from its chunks; 0 before the first.
};

class Consumer {
 public:
  virtual ~Consumer() = default;
  /// Returns false when it needs no more.
  virtual bool accept(const Part& part) = 0;
  /// All it has to remember of the parts so far. Checkpoints hold this, so its layout never changes.
  [[nodiscard]] virtual std::vector<uint64_t> save() const = 0;
  virtual void restore(std::span<const uint64_t> state) = 0;
};

inline void require_state(bool fits_the_job) {
  if (fits_the_job) return;
  throw Error(ErrorKind::invalid_argument,
              "the checkpoint does not fit its own job; remove it to start again");
}

/// A result failed a check. No other device is asked instead: nobody knows what else is wrong.
class WrongResult : public Error {
 public:
  explicit WrongResult(const std::string& message) : Error(ErrorKind::device_failed, message) {}

  static WrongResult from(const std::string& device, const std::string& fault) {
    return WrongResult(device + " cannot be trusted: " + fault + "; run `gpuprimes selftest` on it");
  }
};

}  // namespace gpuprimes

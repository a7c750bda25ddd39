#pragma once

#include <map>

#include "gourdon/tables/tables.hpp"
#include "opencl/queue.hpp"

namespace gpuprimes::gourdon {

struct DeviceTables {
  opencl::Buffer<uint32_t> half_primes;
  opencl::Buffer<PiWord> pi;
  opencl::Buffer<uint16_t> factors;
};

/// One set of tables for all of a count's terms and lanes, with one copy on each device. They are built when
/// first wanted, so a term can be made at once. Thread-safe, and it must not outlive the devices.
class SharedTables {
 public:
  SharedTables(const Parameters& parameters, uint64_t threads);
  /// For another x with the same y and z.
  SharedTables(const Parameters& parameters, std::shared_ptr<SharedTables> original);

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  void start_building() { on_host_.start(); }
  const Tables& on_host(const WhileWaiting& while_waiting) { return on_host_.wait(while_waiting); }
  const Tables& on_host_unless(const StopCheck& check_stop) {
    return on_host([&](double /*share*/) { check_stop(); });
  }
  DeviceTables on_device(opencl::Queue& queue);
  /// For a lane that does not need them. The first to call once they are built sends them to its device.
  void send_ahead(opencl::Queue& queue);

 private:
  struct Copy {
    std::mutex mutex;
    std::optional<DeviceTables> tables;
  };

  Parameters parameters_;
  std::shared_ptr<SharedTables> original_;
  Background<Tables> on_host_;
  std::mutex mutex_;
  std::map<const opencl::Device*, Copy> copies_;
};

/// Whether the host's work on the tables, and on the terms that need nothing else, takes a few milliseconds.
inline bool has_small_tables(const Parameters& parameters) { return parameters.z < kMiB; }

}  // namespace gpuprimes::gourdon

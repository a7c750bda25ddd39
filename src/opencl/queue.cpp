#include "opencl/queue.hpp"

#include <deque>
#include <thread>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "opencl/driver.hpp"
#include "opencl/pinned_pool.hpp"
#include "os/clock.hpp"

namespace gpuprimes::opencl {
namespace {

// A nap lasts longer than the shortest kernels, and than most transfers.
constexpr double kKernelSpinSeconds = 150e-6;
constexpr double kTransferSpinSeconds = 2e-3;

// A blocking wait spins a core on some GPU drivers. Napping for a small share of the time waited so far
// leaves the host idle, and costs about that share.
void await(const cl::Event& event, const Device& device, double spin_seconds) {
  if (!device.traits().blocking_wait_spins) {
    event.wait();
    return;
  }
  const Stopwatch waited;
  for (;;) {
    const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (status < 0) throw_driver_error(device.label(), "a queued command", status);
    if (status == CL_COMPLETE) return;
    const double seconds = waited.seconds();
    if (seconds > spin_seconds) std::this_thread::sleep_for(std::chrono::duration<double>(seconds / 32));
  }
}

// Keeps a transfer from outliving the memory that it writes to.
struct Finisher {
  const cl::CommandQueue& queue;
  ~Finisher() {
    if (std::uncaught_exceptions() != 0) clFinish(queue());
  }
};

}  // namespace

struct Queue::State {
  cl::CommandQueue queue;
  std::deque<cl::Event> pending;
  Buffer stamp;
  uint32_t groups_launched = 0;
  std::shared_ptr<uint64_t> bytes_held = std::make_shared<uint64_t>(0);
};

std::shared_ptr<cl::Kernel> make_kernel(const Device& device, const Program& program, const char* name) {
  return translate_errors(device.label(), [&] { return std::make_shared<cl::Kernel>(*program, name); });
}

Queue::Queue(Device& device, uint64_t memory_budget, Usage& usage)
    : device_(device), memory_budget_(memory_budget), state_(std::make_unique<State>()), usage_(usage) {
  translate_errors(device.label(), [&] {
    state_->queue = cl::CommandQueue(device.context(), *device.found().handle, CL_QUEUE_PROFILING_ENABLE);
  });
  upload(state_->stamp, std::array<uint32_t, 2>{});
}

// An error here has been reported already, or concerns work that nobody wants.
Queue::~Queue() { clFinish(state_->queue()); }

void Queue::reserve(Buffer& buffer, uint64_t bytes) {
  if (buffer.handle && buffer.bytes >= bytes) return;
  // The driver keeps the old memory for as long as a launch uses it.
  if (buffer.handle) wait_until_pending(0);
  buffer = {};
  bytes = std::max<uint64_t>(bytes, 16);
  const std::shared_ptr<uint64_t> held = state_->bytes_held;
  if (*held + bytes > memory_budget_ || bytes > device_.found().largest_allocation) {
    throw OutOfMemory(
        fmt::format("this job needs more memory on {} than it may use; raise {}, or choose another {}",
                    device_.label(), wording.max_memory, wording.device));
  }
  cl::Buffer memory = translate_errors(
      device_.label(), [&] { return cl::Buffer(device_.context(), CL_MEM_READ_WRITE, bytes); });
  *held += bytes;
  usage_.peak_device_bytes = std::max(usage_.peak_device_bytes, *held);
  const auto release = [held, bytes](const cl::Buffer* handle) {
    *held -= bytes;
    delete handle;
  };
  buffer = {{new cl::Buffer(std::move(memory)), release}, bytes};
}

void Queue::zero(Buffer& buffer, uint64_t bytes) {
  reserve(buffer, bytes);
  translate_errors(device_.label(),
                   [&] { state_->queue.enqueueFillBuffer(*buffer.handle, cl_uint{0}, 0, bytes); });
}

void Queue::write(Buffer& buffer, std::span<const std::byte> source) {
  reserve(buffer, source.size());
  if (source.empty()) return;
  wait_until_pending(0);
  const Stopwatch stopwatch;
  translate_errors(device_.label(), [&] {
    state_->queue.enqueueWriteBuffer(*buffer.handle, CL_TRUE, 0, source.size(), source.data());
  });
  usage_.transfer_seconds += stopwatch.seconds();
}

void Queue::read(const Buffer& buffer, std::span<std::byte> target) {
  std::array<uint32_t, 2> stamp{};
  read_with_stamp(buffer, target, stamp.data());
}

Payload Queue::read_pinned(const Buffer& buffer, uint64_t bytes, uint64_t capacity) {
  // The stamp goes to pinned memory too, or the driver would stall all lanes until it arrives.
  const std::shared_ptr<std::byte> memory = pinned_memory(capacity);
  const std::span<std::byte> target(memory.get() + PinnedPool::kSpareBytes, bytes);
  read_with_stamp(buffer, target, reinterpret_cast<uint32_t*>(memory.get()));
  return {memory, target};
}

void Queue::read_with_stamp(const Buffer& buffer, std::span<std::byte> target, uint32_t* stamp) {
  wait_until_pending(0);
  const Stopwatch stopwatch;
  translate_errors(device_.label(), [&] {
    // A blocking read would keep the device's other lanes out of the driver meanwhile.
    const Finisher finisher{state_->queue};
    cl::Event done;
    if (!target.empty()) {
      state_->queue.enqueueReadBuffer(*buffer.handle, CL_FALSE, 0, target.size(), target.data());
    }
    state_->queue.enqueueReadBuffer(*state_->stamp.handle, CL_FALSE, 0, 2 * sizeof *stamp, stamp, nullptr,
                                    &done);
    state_->queue.flush();
    await(done, device_, kTransferSpinSeconds);
  });
  usage_.transfer_seconds += stopwatch.seconds();
  if (stamp[0] != state_->groups_launched) {
    throw device_failure(fmt::format("a kernel on {} did not run to its end", device_.label()));
  }
  if (stamp[1] != 0) throw WrongResult::from(device_.label(), "a kernel met impossible data");
}

std::shared_ptr<std::byte> Queue::pinned_memory(uint64_t bytes) {
  if (!device_.traits().wants_pinned_memory)
    return {new std::byte[bytes + PinnedPool::kSpareBytes], std::default_delete<std::byte[]>()};
  return translate_errors(
      device_.label(), [&] { return device_.pinned_pool().borrow(device_.context(), state_->queue, bytes); });
}

Grid Queue::grid_for(uint64_t items, uint64_t largest_group) const {
  const uint64_t group_size =
      device_.traits().serial_groups ? 1 : std::min<uint64_t>(largest_group, device_.largest_group());
  const uint64_t most_groups = uint64_t{device_.found().info.compute_units} * 8;
  return {std::clamp<uint64_t>(divide_up(items, group_size), 1, most_groups), group_size};
}

void Queue::enqueue(cl::Kernel& kernel, Grid grid, std::span<const Argument> arguments) {
  wait_until_pending(device_.traits().most_pending_launches - 1);
  translate_errors(device_.label(), [&] {
    cl_uint index = 0;
    for (const Argument& argument : arguments) {
      if (argument.buffer == nullptr) {
        kernel.setArg(index++, argument.size, argument.value);
      } else {
        kernel.setArg(index++, argument.buffer->handle ? *argument.buffer->handle : cl::Buffer());
      }
    }
    kernel.setArg(index, *state_->stamp.handle);
    cl::Event event;
    state_->queue.enqueueNDRangeKernel(kernel, cl::NullRange, grid.groups * grid.group_size, grid.group_size,
                                       nullptr, &event);
    state_->groups_launched += narrow(grid.groups);
    state_->pending.push_back(event);
    state_->queue.flush();
  });
}

void Queue::wait_until_pending(size_t launches) {
  for (;;) {
    if (stop_check_) stop_check_();
    if (state_->pending.size() <= launches) return;
    translate_errors(device_.label(), [&] {
      const cl::Event& event = state_->pending.front();
      const Stopwatch waited;
      await(event, device_, kKernelSpinSeconds);
      // Drivers have been seen to report an end before the start.
      const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
      const cl_ulong nanoseconds =
          std::max(event.getProfilingInfo<CL_PROFILING_COMMAND_END>(), start) - start;
      usage_.kernel_seconds +=
          device_.traits().wrong_event_times ? waited.seconds() : 1e-9 * static_cast<double>(nanoseconds);
    });
    state_->pending.pop_front();
  }
}

}  // namespace gpuprimes::opencl

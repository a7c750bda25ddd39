#include "opencl/queue.hpp"

#include <deque>
#include <optional>
#include <thread>

#include <fmt/format.h>

#include "common/transfer_check.cl.hpp"
#include "core/wording.hpp"
#include "opencl/checksum.hpp"
#include "opencl/driver.hpp"
#include "opencl/launch_turns.hpp"
#include "opencl/pinned_pool.hpp"
#include "os/clock.hpp"
#include "os/machine.hpp"

namespace gpuprimes::opencl {
namespace {

// Spin this long before sleeping, because a sleep outlasts the shortest kernels and most transfers.
constexpr double kKernelSpinSeconds = 150e-6;
constexpr double kTransferSpinSeconds = 2e-3;
// No real launch is this short. A smaller time comes from a driver that has no clock and counts steps.
constexpr cl_ulong kLeastNanoseconds = 10;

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
    if (seconds > spin_seconds) {
      os::nap(seconds / 32);
    } else {
      std::this_thread::yield();
    }
  }
}

// Keeps a transfer from outliving the memory that it writes to.
struct Finisher {
  const cl::CommandQueue& queue;
  ~Finisher() {
    if (std::uncaught_exceptions() != 0) clFinish(queue());
  }
};

// Zero if the driver keeps no time. Some have been seen to report an end before the start.
template <cl_profiling_info From, cl_profiling_info To>
double seconds_by_driver(const cl::Event& event) {
  const cl_ulong start = event.getProfilingInfo<From>();
  const cl_ulong end = event.getProfilingInfo<To>();
  return end > start + kLeastNanoseconds ? 1e-9 * static_cast<double>(end - start) : 0;
}

struct Launch {
  cl::Event event{};
  LaunchPace* pace = nullptr;
  LaunchSize size{};
  double surprise = 1;
  Stopwatch age{};
};

/// A copy of what is on its way to the device.
struct Upload {
  std::vector<std::byte> bytes;
  cl::Event event{};
};

/// A queue's buffers, which may outlive it.
struct Stock {
  uint64_t bytes = 0;
  bool keeps_spares = false;
  std::multimap<uint64_t, cl::Buffer> spares{};  // by their size
};

}  // namespace

struct Queue::Kernel {
  cl::Kernel handle;
  uint64_t largest_group = 0;
  cl_uint slice_index = 0;  // among its parameters
  LaunchPace* pace = nullptr;
  std::map<uint64_t, uint64_t> most_groups_yet;  // by their size
};

struct Queue::State {
  cl::CommandQueue queue;
  std::optional<LaunchTurns> turns;
  std::deque<Launch> pending;
  Stopwatch since_launch_ended;
  std::map<std::pair<const cl::Program*, std::string_view>, Kernel> kernels;
  Buffer<Stamp> stamp;
  uint32_t groups_launched = 0;
  uint32_t checksums_read = 0;
  std::shared_ptr<Stock> stock = std::make_shared<Stock>();
  std::deque<Upload> uploads;
};

Queue::Queue(Device& device, uint64_t memory_budget, Usage& usage)
    : device_(device), memory_budget_(memory_budget), state_(std::make_unique<State>()), usage_(usage) {
  translate_errors(device.label(), [&] {
    state_->queue = cl::CommandQueue(device.context(), *device.found().handle, CL_QUEUE_PROFILING_ENABLE);
  });
  if (device.traits().takes_launch_turns) state_->turns.emplace(state_->queue);
  zero(state_->stamp, 1);
  // This program needs no check of its own, since every read compares its checksum with the host's.
  device.program(kernels::add_checksum::kFile, [](const Program& /*program*/) { return true; });
}

// An error here has been reported already, or concerns work that nobody wants.
Queue::~Queue() { clFinish(state_->queue()); }

void Queue::refuse_more_memory() const {
  throw OutOfMemory(
      fmt::format("this job needs more memory on {} than it may use; raise {}, or choose another {}",
                  device_.label(), wording.max_memory, wording.device));
}

void Queue::reserve_bytes(Memory& memory, uint64_t bytes) {
  if (memory.handle && memory.bytes >= bytes) return;
  // The driver keeps the old memory for as long as a launch uses it.
  if (memory.handle) wait_until_pending(0);
  memory = {};
  bytes = std::max<uint64_t>(bytes, 16);
  const std::shared_ptr<Stock> stock = state_->stock;
  if (stock->keeps_spares) bytes = std::bit_ceil(bytes);
  const std::multimap<uint64_t, cl::Buffer>::const_iterator spare = stock->spares.find(bytes);
  cl::Buffer buffer =
      spare != stock->spares.end() ? stock->spares.extract(spare).mapped() : new_buffer(bytes);
  const auto release = [stock, bytes](const cl::Buffer* handle) {
    if (stock->keeps_spares) {
      stock->spares.emplace(bytes, *handle);
    } else {
      stock->bytes -= bytes;
    }
    delete handle;
  };
  memory = {{new cl::Buffer(std::move(buffer)), release}, bytes};
}

cl::Buffer Queue::new_buffer(uint64_t bytes) {
  Stock& stock = *state_->stock;
  while (stock.bytes + bytes > memory_budget_ && !stock.spares.empty())
    stock.bytes -= stock.spares.extract(stock.spares.begin()).key();
  if (stock.bytes + bytes > memory_budget_ || bytes > device_.found().largest_allocation)
    refuse_more_memory();
  cl::Buffer made = translate_errors(device_.label(),
                                     [&] { return cl::Buffer(device_.context(), CL_MEM_READ_WRITE, bytes); });
  stock.bytes += bytes;
  usage_.peak_device_bytes = std::max(usage_.peak_device_bytes, stock.bytes);
  return made;
}

void Queue::keep_spare_buffers() { state_->stock->keeps_spares = true; }

void Queue::zero_bytes(Memory& memory, uint64_t bytes) {
  reserve_bytes(memory, bytes);
  translate_errors(device_.label(),
                   [&] { state_->queue.enqueueFillBuffer(*memory.handle, cl_uint{0}, 0, bytes); });
}

void Queue::write_bytes(Memory& memory, std::span<const std::byte> source) {
  reserve_bytes(memory, source.size());
  if (!source.empty()) write_at(memory, 0, source);
}

// A blocking write would keep the device's other lanes out of the driver meanwhile.
void Queue::write_at(const Memory& memory, uint64_t offset, std::span<const std::byte> source) {
  constexpr size_t kMostCopied = 256 * kKiB;
  constexpr size_t kMostUnderWay = 32;
  const bool is_copied = source.size() <= kMostCopied;
  const bool waits = !is_copied || state_->uploads.size() == kMostUnderWay;
  if (waits) wait_until_pending(0);
  const Stopwatch stopwatch;
  translate_errors(device_.label(), [&] {
    Upload upload{is_copied ? std::vector(source.begin(), source.end()) : std::vector<std::byte>()};
    const Finisher finisher{state_->queue};
    state_->queue.enqueueWriteBuffer(*memory.handle, CL_FALSE, offset, source.size(),
                                     is_copied ? upload.bytes.data() : source.data(), nullptr, &upload.event);
    state_->uploads.push_back(std::move(upload));
    if (!waits) return;
    state_->queue.flush();
    await_uploads();
  });
  usage_.transfer_seconds += stopwatch.seconds();
}

void Queue::await_uploads() {
  for (; !state_->uploads.empty(); state_->uploads.pop_front())
    await(state_->uploads.front().event, device_, kTransferSpinSeconds);
}

Memory Queue::upload_shared_bytes(std::span<const std::byte> source) {
  if (source.size() > device_.found().largest_allocation) refuse_more_memory();
  Memory memory{
      translate_errors(
          device_.label(),
          [&] { return std::make_shared<cl::Buffer>(device_.context(), CL_MEM_READ_WRITE, source.size()); }),
      source.size()};
  for_each_piece({0, source.size() - 1}, 256 * kMiB, [&](Range piece) {
    write_at(memory, piece.first, source.subspan(piece.first, width(piece)));
  });
  // A write may return before the data has arrived, and other queues do not wait for this one.
  confirm_launches();
  return memory;
}

Payload Queue::read_pinned_bytes(const Memory& memory, uint64_t bytes, uint64_t capacity, Checksum checksum) {
  ASSERT(bytes <= capacity);
  // The stamp goes to pinned memory too, or the driver would stall all lanes until it arrives.
  const std::shared_ptr<std::byte> pinned = pinned_bytes(capacity);
  const std::span<std::byte> target(pinned.get() + PinnedPool::kSpareBytes, bytes);
  read_bytes(memory, target, *new (pinned.get()) Stamp, checksum);
  return {pinned, target};
}

void Queue::launch_checksum(const Memory& memory, uint64_t bytes) {
  // Most reads are of a few words, for which one group is quickest.
  constexpr uint64_t kBytesPerGroup = 32 * kKiB;
  Work work = for_items(divide_up(bytes, sizeof(uint32_t)), 0.5);
  work.most_groups = std::min(divide_up(bytes, kBytesPerGroup), 8 * device_.compute_units());
  const Buffer<uint32_t> words{memory};
  launch(work, kernels::add_checksum{.words = words,
                                     .whole_words = bytes / sizeof(uint32_t),
                                     .further_bytes = bytes % sizeof(uint32_t)});
}

void Queue::read_bytes(const Memory& memory, std::span<std::byte> target, Stamp& stamp, Checksum checksum) {
  ASSERT(target.size() <= memory.bytes);
  // A launch would keep other lanes' kernels from overlapping, so a small result is read twice instead. The
  // second copy comes in two pieces, or a fault at a fixed place of each transfer would strike both alike.
  constexpr size_t kMostReadTwice = 16 * kKiB;
  const bool is_checked = checksum != Checksum::skipped && !target.empty();
  const bool reads_twice = is_checked && checksum == Checksum::if_large && target.size() <= kMostReadTwice;
  const bool compares = is_checked && !reads_twice;
  std::vector<std::byte> again(reads_twice ? target.size() : 0);
  const size_t cut = std::min(sizeof(uint32_t), again.size());
  if (compares) launch_checksum(memory, target.size());
  wait_until_pending(0);
  const Stopwatch stopwatch;
  translate_errors(device_.label(), [&] {
    // A blocking read would keep the device's other lanes out of the driver meanwhile.
    const Finisher finisher{state_->queue};
    cl::Event done;
    const auto fetch = [&](size_t offset, std::span<std::byte> piece) {
      if (!piece.empty())
        state_->queue.enqueueReadBuffer(*memory.handle, CL_FALSE, offset, piece.size(), piece.data());
    };
    fetch(0, target);
    fetch(0, std::span(again).first(cut));
    fetch(cut, std::span(again).subspan(cut));
    state_->queue.enqueueReadBuffer(*state_->stamp.handle, CL_FALSE, 0, sizeof stamp, &stamp, nullptr, &done);
    state_->queue.flush();
    await(done, device_, kTransferSpinSeconds);
    await_uploads();
  });
  usage_.transfer_seconds += stopwatch.seconds();
  if (stamp.groups != state_->groups_launched) {
    throw ImpossibleResult(fmt::format("a kernel on {} did not run to its end", device_.label()));
  }
  if (compares) state_->checksums_read += checksum_of(target);
  if (stamp.checksums != state_->checksums_read || (reads_twice && !std::ranges::equal(again, target))) {
    throw ImpossibleResult(fmt::format("a result was damaged on its way from {}", device_.label()));
  }
  if (stamp.faults != 0) throw WrongResult::from(device_.label(), "a kernel met impossible data");
}

std::shared_ptr<std::byte> Queue::pinned_bytes(uint64_t bytes) {
  return translate_errors(
      device_.label(), [&] { return device_.pinned_pool().borrow(device_.context(), state_->queue, bytes); });
}

Queue::Kernel& Queue::kernel_named(const char* file, const Program& program, const char* name) {
  Kernel& kernel = state_->kernels[{program.get(), name}];
  if (kernel.pace != nullptr) return kernel;
  const Program built = program ? program : device_.built_program(file);
  kernel.handle = cl::Kernel(*built, name);
  kernel.largest_group = device_.largest_group(kernel.handle);
  kernel.pace = &device_.pace(built, name);
  return kernel;
}

uint64_t Queue::group_size(const Kernel& kernel, const Work& work) const {
  if (work.exact_group != 0) return work.exact_group;
  return device_.traits().serial_groups ? 1 : std::min(work.largest_group, kernel.largest_group);
}

void Queue::enqueue(const char* file, const Program& program, const char* name, const Work& work,
                    std::span<const Argument> arguments) {
  translate_errors(device_.label(), [&] {
    Kernel& kernel = kernel_named(file, program, name);
    kernel.slice_index = 0;
    for (const Argument& argument : arguments) {
      if (argument.memory != nullptr) {
        kernel.handle.setArg(kernel.slice_index++,
                             argument.memory->handle ? *argument.memory->handle : cl::Buffer());
      } else {
        // The number is little-endian, so its first bytes serve for a smaller parameter too.
        kernel.handle.setArg(kernel.slice_index++, argument.number_bytes, &argument.number);
      }
    }
    kernel.handle.setArg(kernel.slice_index + 1, *state_->stamp.handle);

    const uint64_t size = group_size(kernel, work);
    const bool by_items = work.taker == Work::Taker::item;
    const uint64_t units_per_group = by_items ? size : 1;
    const uint64_t usual_groups = by_items ? 8 * device_.compute_units() : kMax64;
    const uint64_t most_groups = work.most_groups != 0 ? work.most_groups : usual_groups;
    // Fewer units than give each compute unit a group would take no less time.
    const uint64_t wave = std::min(device_.compute_units(), most_groups) * units_per_group;
    for (uint64_t first = 0, end = 0; first < work.units; first = end) {
      const bool must_cut = kernel.pace->slice_end(work, first, wave) != work.units;
      wait_until_pending(must_cut && kernel.pace->growing() ? 0 : device_.traits().most_pending_launches - 1);
      end = kernel.pace->slice_end(work, first, wave);
      enqueue_slice(kernel, {first, end - 1}, std::min(divide_up(end - first, units_per_group), most_groups),
                    size, work);
    }
  });
}

void Queue::enqueue_slice(Kernel& kernel, Range units, uint64_t groups, uint64_t size, const Work& work) {
  ASSERT(units.last + groups * size < kMax32);  // kernels count units and work-items in 32 bits
  kernel.handle.setArg(kernel.slice_index, std::array{checked_u32(units.first), checked_u32(units.last + 1)});
  Launch launch{.pace = kernel.pace,
                .size = {work.exact_group != 0, work.cost_of(units.first, units.last + 1), size, groups},
                .surprise = work.surprise};
  const auto start = [&] {
    state_->queue.enqueueNDRangeKernel(kernel.handle, cl::NullRange, groups * size, size, nullptr,
                                       &launch.event);
  };
  try {
    if (!state_->turns) {
      start();
    } else if (groups <= kernel.most_groups_yet[size]) {
      state_->turns->launch_beside_others(start);
    } else {
      state_->turns->launch_alone(start);
      kernel.most_groups_yet[size] = groups;
    }
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_WORK_GROUP_SIZE || size <= kernel.largest_group) throw;
    throw GroupTooLarge(device_.label(), kernel.largest_group);
  }
  state_->groups_launched += checked_u32(groups);
  usage_.largest_launch = std::max(usage_.largest_launch, launch.size, is_smaller);
  state_->pending.push_back(launch);
  state_->queue.flush();
}

void Queue::wait_until_pending(size_t launches) {
  for (;;) {
    check_stop();
    if (state_->pending.size() <= launches) return;
    const Launch& launch = state_->pending.front();
    double seconds = translate_errors(device_.label(), [&] {
      await(launch.event, device_, kKernelSpinSeconds);
      if (device_.traits().compiles_at_launch) {
        // A command is submitted once those before it have ended.
        device_.note_wait_for_launch(
            *launch.pace, launch.size.group_size, launch.size.groups,
            seconds_by_driver<CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START>(launch.event));
      }
      return device_.traits().wrong_event_times
                 ? 0
                 : seconds_by_driver<CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END>(launch.event);
    });
    if (seconds == 0) seconds = std::min(launch.age.seconds(), state_->since_launch_ended.seconds());
    state_->since_launch_ended = {};
    usage_.kernel_seconds += seconds;
    launch.pace->record(launch.size.cost * launch.surprise, seconds * launch.surprise);
    state_->pending.pop_front();
  }
}

}  // namespace gpuprimes::opencl

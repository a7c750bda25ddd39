#include "math/primality.hpp"

#include <cstring>

#include "batch/batch.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes {
namespace {

constexpr const char* kKernelFile = "batch/primality.cl";
constexpr uint64_t kBlock = 2048;  // numbers to a group, as in the kernel
constexpr uint64_t kPiece = 1U << 19U;

PartOf<uint8_t> part_of(Range indices, std::vector<uint8_t> verdicts) {
  return {indices, static_cast<uint64_t>(std::ranges::count(verdicts, 1)), std::move(verdicts)};
}

class DeviceTester {
 public:
  DeviceTester(opencl::Queue& queue, std::span<const uint64_t> numbers)
      : queue_(queue),
        numbers_(numbers),
        test_(queue.device(), queue.device().program(kKernelFile), "test_primality") {}

  void compute(Range chunk, SinkOf<uint8_t> sink) {
    for_each_piece(chunk, kPiece, [&](Range piece) {
      const std::span<const std::byte> bytes = std::as_bytes(numbers_.subspan(piece.first, width(piece)));
      const std::shared_ptr<std::byte> staging =
          queue_.pinned_memory(std::min(kPiece, numbers_.size()) * sizeof(uint64_t));
      std::memcpy(staging.get(), bytes.data(), bytes.size());
      queue_.upload(input_, std::span(staging.get(), bytes.size()));
      queue_.reserve(verdicts_, width(piece));
      queue_.launch(test_, {divide_up(width(piece), kBlock), queue_.grid_for(1, 128).group_size}, input_,
                    narrow(width(piece)), verdicts_);
      const PayloadOf<uint8_t> verdicts =
          queue_.read_pinned(verdicts_, width(piece), std::min(kPiece, numbers_.size())).as<uint8_t>();
      sink.emit(part_of(piece, {verdicts.items.begin(), verdicts.items.end()}));
    });
  }

 private:
  opencl::Queue& queue_;
  std::span<const uint64_t> numbers_;
  opencl::Kernel<opencl::Buffer, uint32_t, opencl::Buffer> test_;
  opencl::Buffer input_;
  opencl::Buffer verdicts_;
};

}  // namespace

std::unique_ptr<Worker> PrimalityTask::host_worker(const WorkerSettings& /*settings*/) const {
  return std::make_unique<HostWorker>(always({4096, 65'536}), [this](Range chunk, SinkOf<Item> sink) {
    std::vector<uint8_t> verdicts(width(chunk));
    std::ranges::transform(numbers_.subspan(chunk.first, width(chunk)), verdicts.begin(), is_prime);
    sink.emit(part_of(chunk, std::move(verdicts)));
  });
}

std::unique_ptr<Worker> PrimalityTask::device_worker(opencl::Device& device,
                                                     const WorkerSettings& settings) const {
  device.program(kKernelFile);
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, always({kPiece, 8 * kPiece}),
                                        set_up<DeviceTester>(numbers_));
}

}  // namespace gpuprimes

#include <cstring>

#include "batch/batch.hpp"
#include "math/primality.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes {
namespace {

constexpr const char* kKernelFile = "batch/primality.cl";
constexpr uint64_t kBlock = 2048;  // numbers to a group, as in the kernel
constexpr uint64_t kPiece = 1U << 19U;

void emit_verdicts(Range indices, std::vector<uint8_t> verdicts, const PartSink& sink) {
  const std::ptrdiff_t primes = std::count(verdicts.begin(), verdicts.end(), 1);
  sink.emit({indices, static_cast<uint64_t>(primes), Payload::of(std::move(verdicts))});
}

class HostTester final : public Worker {
 public:
  explicit HostTester(std::span<const uint64_t> numbers) : numbers_(numbers) {}
  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t /*position*/) const override { return {4096, 65'536}; }
  void compute(Range chunk, const PartSink& sink) override {
    std::vector<uint8_t> verdicts(width(chunk));
    for (size_t i = 0; i < verdicts.size(); ++i) verdicts[i] = is_prime(numbers_[chunk.first + i]) ? 1 : 0;
    emit_verdicts(chunk, std::move(verdicts), sink);
  }

 private:
  std::span<const uint64_t> numbers_;
};

class TesterRig {
 public:
  TesterRig(opencl::Queue& queue, std::span<const uint64_t> numbers)
      : queue_(queue),
        numbers_(numbers),
        test_(queue.device(), queue.device().program(kKernelFile), "test_primality") {}

  void compute(Range chunk, const PartSink& sink) {
    for_each_piece(chunk, kPiece, [&](Range piece) {
      const std::span<const std::byte> bytes = std::as_bytes(numbers_.subspan(piece.first, width(piece)));
      const std::shared_ptr<std::byte> staging =
          queue_.pinned_memory(std::min(kPiece, numbers_.size()) * sizeof(uint64_t));
      std::memcpy(staging.get(), bytes.data(), bytes.size());
      queue_.upload(input_, std::span(staging.get(), bytes.size()));
      queue_.reserve(verdicts_, width(piece));
      queue_.launch(test_, {divide_up(width(piece), kBlock), queue_.grid_for(1, 128).group_size}, input_,
                    narrow(width(piece)), verdicts_);
      const Payload verdicts = queue_.read_pinned(verdicts_, width(piece), std::min(kPiece, numbers_.size()));
      emit_verdicts(piece, {verdicts.as<uint8_t>().begin(), verdicts.as<uint8_t>().end()}, sink);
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
  return std::make_unique<HostTester>(numbers_);
}

std::unique_ptr<Worker> PrimalityTask::device_worker(opencl::Device& device,
                                                     const WorkerSettings& settings) const {
  device.program(kKernelFile);
  return std::make_unique<DeviceWorker>(
      device, settings.memory_budget,
      [](uint64_t /*position*/) {
        return ChunkSizes{kPiece, 8 * kPiece};
      },
      [numbers = numbers_](opencl::Queue& queue) { return make_rig<TesterRig>(queue, numbers); });
}

}  // namespace gpuprimes

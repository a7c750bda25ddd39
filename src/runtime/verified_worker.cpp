#include "runtime/verified_worker.hpp"

#include <cstring>
#include <deque>

#include <fmt/format.h>

#include "core/wording.hpp"

namespace gpuprimes {
namespace {

// Removes `bytes` from the front of `expected`, if that is how it starts.
bool consume(std::deque<Payload>& expected, std::span<const std::byte> bytes) {
  while (!bytes.empty() && !expected.empty()) {
    std::span<const std::byte>& front = expected.front().items;
    const size_t size = std::min(front.size(), bytes.size());
    if (std::memcmp(front.data(), bytes.data(), size) != 0) return false;
    bytes = bytes.subspan(size);
    front = front.subspan(size);
    if (front.empty()) expected.pop_front();
  }
  return bytes.empty();
}

class VerifiedWorker final : public Worker {
 public:
  VerifiedWorker(Lane primary, Witness& witness, std::function<uint64_t(uint64_t)> largest_chunk,
                 uint64_t enough)
      : primary_(std::move(primary)),
        witness_(witness),
        largest_chunk_(std::move(largest_chunk)),
        enough_(enough) {}

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t position) const override {
    const ChunkSizes sizes = primary_.worker->chunk_sizes(position);
    const uint64_t largest = largest_chunk_(position);
    return {std::min({sizes.smallest, largest, enough_}), std::min(sizes.largest, largest)};
  }

  void compute(Range chunk, const PartSink& sink) override {
    std::deque<Payload> expected;
    uint64_t unmatched = 0;
    const auto hold = [&](Part part) {
      unmatched += part.found;
      if (!part.payload.items.empty()) expected.push_back(std::move(part.payload));
    };
    {
      const std::lock_guard turn(witness_.in_use);
      compute_on(witness_.lane, chunk, {hold, sink.check_stop});
    }

    // A part is whole only if what follows it agrees too, so each waits for the next with content.
    std::vector<Part> unconfirmed;
    const auto pass_on = [&] {
      for (Part& part : unconfirmed) sink.emit(std::move(part));
      unconfirmed.clear();
    };
    const auto compare = [&](Part part) {
      if (!consume(expected, part.payload.items)) throw mismatch(chunk);
      unmatched -= part.found;
      if (!part.payload.items.empty()) pass_on();
      unconfirmed.push_back(std::move(part));
    };
    compute_on(primary_, chunk, {compare, sink.check_stop});
    if (!expected.empty() || unmatched != 0) throw mismatch(chunk);
    pass_on();
  }

  [[nodiscard]] opencl::Usage usage() const override { return primary_.worker->usage(); }

 private:
  void compute_on(const Lane& lane, Range chunk, const PartSink& sink) const {
    try {
      lane.worker->compute(chunk, sink);
    } catch (const WrongResult&) {
      throw;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::device_failed || primary_.device == witness_.lane.device) throw;
      throw DeviceLost(lane.device, error);
    }
  }

  [[nodiscard]] WrongResult mismatch(Range chunk) const {
    return WrongResult(fmt::format(
        "verification failed in {}..{}: {} and a second route on {} disagree; run {} on them", chunk.first,
        chunk.last, primary_.device_name, witness_.lane.device_name, wording.selftest));
  }

  Lane primary_;
  Witness& witness_;
  std::function<uint64_t(uint64_t)> largest_chunk_;
  uint64_t enough_;
};

}  // namespace

std::unique_ptr<Worker> make_verified_worker(Lane primary, Witness& witness,
                                             std::function<uint64_t(uint64_t)> largest_chunk,
                                             uint64_t enough) {
  return std::make_unique<VerifiedWorker>(std::move(primary), witness, std::move(largest_chunk), enough);
}

}  // namespace gpuprimes

#pragma once

#include <bit>
#include <list>

#include "opencl/driver.hpp"

namespace gpuprimes::opencl {

/// A device's page-locked host buffers. Locking pages is slow, so they are kept and lent out again.
/// A CPU device gains too, since fresh memory would have to be faulted in for each part. Thread-safe.
class PinnedPool : public std::enable_shared_from_this<PinnedPool> {
 public:
  /// Each block is a power of two and this much more, for a header.
  static constexpr uint64_t kSpareBytes = 4096;

  PinnedPool() = default;
  PinnedPool(const PinnedPool&) = delete;
  PinnedPool& operator=(const PinnedPool&) = delete;

  ~PinnedPool() {
    for (const Block& block : blocks_) {
      clEnqueueUnmapMemObject(block.queue(), block.buffer(), block.memory, 0, nullptr, nullptr);
      clFinish(block.queue());
    }
  }

  /// The loan has at least bytes + kSpareBytes, and keeps the pool alive.
  std::shared_ptr<std::byte> borrow(const cl::Context& context, const cl::CommandQueue& queue,
                                    uint64_t bytes) {
    bytes = std::bit_ceil(bytes) + kSpareBytes;
    std::unique_lock lock(mutex_);
    std::list<Block>::iterator block =
        std::find_if(blocks_.begin(), blocks_.end(),
                     [&](const Block& candidate) { return !candidate.lent && candidate.bytes == bytes; });
    if (block == blocks_.end()) {
      lock.unlock();
      const cl::Buffer buffer(context, CL_MEM_ALLOC_HOST_PTR, bytes);
      void* memory = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
      lock.lock();
      block = blocks_.insert(blocks_.end(), {queue, buffer, static_cast<std::byte*>(memory), bytes, false});
    }
    block->lent = true;
    return {block->memory, [pool = shared_from_this(), block](std::byte* /*memory*/) {
              const std::lock_guard returning(pool->mutex_);
              block->lent = false;
            }};
  }

 private:
  struct Block {
    cl::CommandQueue queue;
    cl::Buffer buffer;
    std::byte* memory;
    uint64_t bytes;
    bool lent;
  };

  std::mutex mutex_;
  std::list<Block> blocks_;
};

}  // namespace gpuprimes::opencl

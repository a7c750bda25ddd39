#pragma once

#include <list>

#include "opencl/driver.hpp"

namespace gpuprimes::opencl {

/// Page-locked host buffers. Locking pages is slow, so they are kept and lent out again.
class PinnedPool : public std::enable_shared_from_this<PinnedPool> {
 public:
  PinnedPool(cl::Context context, cl::CommandQueue queue)
      : context_(std::move(context)), queue_(std::move(queue)) {}
  PinnedPool(const PinnedPool&) = delete;
  PinnedPool& operator=(const PinnedPool&) = delete;

  ~PinnedPool() {
    for (const Block& block : blocks_)
      clEnqueueUnmapMemObject(queue_(), block.buffer(), block.memory, 0, nullptr, nullptr);
    clFinish(queue_());
  }

  /// The loan keeps the pool alive.
  std::shared_ptr<std::byte> borrow(uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    std::list<Block>::iterator block =
        std::find_if(blocks_.begin(), blocks_.end(),
                     [&](const Block& candidate) { return !candidate.lent && candidate.bytes >= bytes; });
    if (block == blocks_.end()) {
      const cl::Buffer buffer(context_, CL_MEM_ALLOC_HOST_PTR, bytes);
      void* memory = queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
      block = blocks_.insert(block, {buffer, static_cast<std::byte*>(memory), bytes, false});
    }
    block->lent = true;
    return {block->memory, [pool = shared_from_this(), block](std::byte* /*memory*/) {
              const std::lock_guard returning(pool->mutex_);
              block->lent = false;
            }};
  }

 private:
  struct Block {
    cl::Buffer buffer;
    std::byte* memory;
    uint64_t bytes;
    bool lent;
  };

  cl::Context context_;
  cl::CommandQueue queue_;
  std::mutex mutex_;
  std::list<Block> blocks_;
};

}  // namespace gpuprimes::opencl

#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/integers.hpp"

namespace gpuprimes {

/// Memory for a lane's parts, which comes back when the consumer is done with them. The allocator would hand
/// it to the system instead, and each page would be faulted in again.
class PartRooms {
 public:
  /// Only rooms of this size are kept.
  static constexpr size_t kUsualBytes = 640 * kKiB;

  /// It may be given back by any thread, and outlive this object.
  template <typename Item>
  std::shared_ptr<Item[]> borrow(size_t items) {
    if (items * sizeof(Item) != kUsualBytes) return std::shared_ptr<Item[]>(new Item[items]);
    std::unique_lock lock(shelf_->mutex);
    if (shelf_->rooms.empty()) {
      // So that giving one back cannot fail.
      shelf_->rooms.reserve(++shelf_->made);
      shelf_->rooms.emplace_back(new std::byte[kUsualBytes]);
    }
    std::byte* const room = shelf_->rooms.back().release();
    shelf_->rooms.pop_back();
    lock.unlock();
    return {reinterpret_cast<Item*>(room), [shelf = shelf_, room](Item* /*items*/) {
              const std::scoped_lock returning(shelf->mutex);
              shelf->rooms.emplace_back(room);
            }};
  }

 private:
  struct Shelf {
    std::mutex mutex;
    std::vector<std::unique_ptr<std::byte[]>> rooms;
    size_t made = 0;
  };
  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace gpuprimes

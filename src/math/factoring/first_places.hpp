#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "core/integers.hpp"

namespace gpuprimes {

/// Remembers where each key was first seen. A standard map allocates for every key, and threads that sieve a
/// number each then spend most of their time waiting for the heap.
class FirstPlaces {
 public:
  explicit FirstPlaces(size_t expected_keys) : entries_(std::bit_ceil(2 * expected_keys + 2)) {}

  /// The key's first place, which is this one if it is new.
  size_t first_or(uint64_t key, size_t place) {
    if (4 * (keys_ + 1) > 3 * entries_.size()) {
      for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
        if (entry.place != kNowhere) entry_for(entry.key) = entry;
      }
    }
    Entry& entry = entry_for(key);
    if (entry.place == kNowhere) {
      entry = {key, place};
      ++keys_;
    }
    return entry.place;
  }

 private:
  static constexpr size_t kNowhere = ~size_t{0};
  struct Entry {
    uint64_t key = 0;
    size_t place = kNowhere;
  };

  Entry& entry_for(uint64_t key) {
    for (uint64_t index = key * 0x9E37'79B9'7F4A'7C15 >> 32U;; ++index) {
      Entry& entry = entries_[index & (entries_.size() - 1)];
      if (entry.place == kNowhere || entry.key == key) return entry;
    }
  }

  std::vector<Entry> entries_;
  size_t keys_ = 0;
};

}  // namespace gpuprimes

// A BigRing's values as objects that are passed around and never change, so that formulas can be written as
// for words. Copies share their memory, and the last one to go returns it for reuse.
#pragma once

#include <array>
#include <list>
#include <utility>

#include "math/arithmetic/big_ring.hpp"

namespace gpuprimes {

/// For one thread. It must outlive its values.
class SharedResidues {
  struct Slot {
    BigRing::Value words = nullptr;
    size_t users = 0;
    Slot* next_free = nullptr;
    SharedResidues* owner = nullptr;
  };
  struct Block {
    std::array<Slot, 32> slots;
    std::vector<uint64_t> memory;
  };

 public:
  class Value {
   public:
    Value() = default;
    Value(const Value& other) : slot_(other.slot_) {
      if (slot_ != nullptr) ++slot_->users;
    }
    Value(Value&& other) noexcept : slot_(std::exchange(other.slot_, nullptr)) {}
    Value& operator=(Value other) noexcept {
      std::swap(slot_, other.slot_);
      return *this;
    }
    ~Value() {
      if (slot_ != nullptr && --slot_->users == 0)
        slot_->next_free = std::exchange(slot_->owner->free_, slot_);
    }

    [[nodiscard]] BigRing::Value words() const { return slot_->words; }

   private:
    friend SharedResidues;
    Slot* slot_ = nullptr;
  };

  explicit SharedResidues(BigRing& ring) : ring_(ring), zero_(ring.new_value()) {}
  SharedResidues(const SharedResidues&) = delete;
  SharedResidues& operator=(const SharedResidues&) = delete;

  /// `held_in` gives what each lane holds, as for BigRing::set.
  template <typename HeldIn>
  Value value_of(const HeldIn& held_in) {
    Value value = fresh();
    for (size_t lane = 0; lane < ring_.layout().lanes; ++lane) ring_.set(value.words(), lane, held_in(lane));
    return value;
  }

  Value add(const Value& x, const Value& y) {
    Value sum = fresh();
    ring_.add(sum.words(), x.words(), y.words());
    return sum;
  }
  Value subtract(const Value& x, const Value& y) {
    Value difference = fresh();
    ring_.subtract(difference.words(), x.words(), y.words());
    return difference;
  }
  Value multiply(Value x, const Value& y) {
    make_own(x);
    ring_.multiply_add(x.words(), y.words(), zero_);
    return x;
  }
  Value square(Value x) {
    make_own(x);
    ring_.square_add(x.words(), 0, zero_);
    return x;
  }

 private:
  // Several come at a time, or threads with short numbers would wait for the heap.
  void add_slots() {
    constexpr size_t kLine = BigRing::kLineWords;
    const size_t stride = divide_up(ring_.value_words(), kLine) * kLine;
    Block& block = blocks_.emplace_back();
    block.memory.resize(block.slots.size() * stride + kLine);
    size_t start = (0 - reinterpret_cast<uintptr_t>(block.memory.data()) / sizeof(uint64_t)) % kLine;
    for (Slot& slot : block.slots) {
      slot = {.words = &block.memory[start], .next_free = std::exchange(free_, &slot), .owner = this};
      start += stride;
    }
  }

  Value fresh() {
    if (free_ == nullptr) add_slots();
    Value value;
    value.slot_ = std::exchange(free_, free_->next_free);
    value.slot_->users = 1;
    return value;
  }

  void make_own(Value& value) {
    if (value.slot_->users == 1) return;
    Value copy = fresh();
    std::copy_n(value.words(), ring_.value_words(), copy.words());
    value = std::move(copy);
  }

  BigRing& ring_;
  BigRing::Value zero_;
  std::list<Block> blocks_;
  Slot* free_ = nullptr;
};

}  // namespace gpuprimes

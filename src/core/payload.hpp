#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace gpuprimes {

/// Items together with whatever keeps them alive, so that a device's buffer reaches the consumer uncopied.
template <typename Item>
struct PayloadOf {
  PayloadOf() = default;
  PayloadOf(std::shared_ptr<const void> keeper, std::span<const Item> kept)
      : owner(std::move(keeper)), items(kept) {}
  PayloadOf(std::vector<Item> values) {
    const std::shared_ptr<const std::vector<Item>> kept =
        std::make_shared<std::vector<Item>>(std::move(values));
    owner = kept;
    items = *kept;
  }

  /// Only the seam and the device's queue look at the same bytes as another type.
  template <typename Other>
  [[nodiscard]] PayloadOf<Other> as() const {
    return {owner, {reinterpret_cast<const Other*>(items.data()), items.size_bytes() / sizeof(Other)}};
  }

  std::shared_ptr<const void> owner;
  std::span<const Item> items;
};

using Payload = PayloadOf<std::byte>;

}  // namespace gpuprimes

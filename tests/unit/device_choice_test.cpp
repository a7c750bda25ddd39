#include "opencl/device_choice.hpp"

#include <gtest/gtest.h>

namespace gpuprimes::opencl {
namespace {

struct Card {
  size_t platform;
  std::string name;
  uint32_t vendor_id;
  std::optional<uint32_t> pci_bus;
};

std::vector<size_t> gpus_among(const std::vector<Card>& cards) {
  Inventory inventory;
  for (const Card& card : cards) {
    FoundDevice& device = inventory.devices.emplace_back();
    device.info.index = inventory.devices.size() - 1;
    device.info.name = card.name;
    device.info.type = DeviceType::gpu;
    device.platform = card.platform;
    device.vendor_id = card.vendor_id;
    device.pci_bus = card.pci_bus;
  }
  return all_gpus(inventory);
}

TEST(AllGpus, CountsACardOnceThoughTwoDriversNameItDifferently) {
  using Indices = std::vector<size_t>;
  EXPECT_EQ(gpus_among({{0, "gfx1030", 0x1002, 3}, {1, "Radeon RX 6800", 0x1002, 3}}), Indices{0});
  EXPECT_EQ(gpus_among({{0, "gfx1030", 0x1002, 3}, {1, "Radeon RX 6800", 0x1002, {}}}), Indices{0});
  EXPECT_EQ(gpus_among({{0, "gfx1030", 0x1002, 3}, {1, "Radeon RX 580", 0x1002, 4}}), (Indices{0, 1}));
  EXPECT_EQ(gpus_among({{0, "gfx1030", 0x1002, {}}, {0, "gfx1030", 0x1002, {}}}), (Indices{0, 1}));
  EXPECT_EQ(gpus_among({{0, "Arc A770", 0x8086, {}}, {1, "gfx1030", 0x1002, {}}}), (Indices{0, 1}));
}

}  // namespace
}  // namespace gpuprimes::opencl

#include "scan/start_finder.hpp"

#include "core/instruction_sets.hpp"

namespace gpuprimes {

StartFinder::StartFinder(const Selection& selection) : reach_(selection.reach()) {
  for (const uint32_t residue : kWheelResidues) {
    std::vector<Place> places;
    for (const uint32_t offset : selection.pattern_at(residue)) {
      const uint8_t bit = kWheelBit[(residue + offset) % kWheel];
      if (bit != 0) places.push_back({(residue + offset) / kWheel, std::countr_zero(bit)});
    }
    if (places.size() == selection.members()) members_by_start_.push_back(places);
  }
}

// Members lie at or after their start, so a block can be overwritten once it is done.
void StartFinder::keep_starts(PrimeBitmap& bitmap) const {
  if (reach_ == 0) return;
  using Block = std::array<uint64_t, 32>;
  ASSERT(reach_ / kWheel + 1 + sizeof(Block) <= PrimeBitmap::kMargin);
  with_best_instructions([&, bytes = bitmap.bytes(), size = bitmap.size()] {
    for (size_t first = 0; first < size; first += sizeof(Block)) {
      Block starts{};
      for (const std::vector<Place>& members : members_by_start_) {
        Block all_prime;
        all_prime.fill(0x0101010101010101);
        for (const Place& member : members) {
          uint64_t any = 0;
          for (size_t i = 0; i < all_prime.size(); ++i) {
            uint64_t bits = 0;
            std::memcpy(&bits, bytes + first + member.byte + 8 * i, sizeof bits);
            any |= all_prime[i] &= bits >> member.bit;
          }
          if (any == 0) break;
        }
        for (size_t i = 0; i < starts.size(); ++i) starts[i] |= all_prime[i] << members.front().bit;
      }
      std::memcpy(bytes + first, starts.data(), sizeof starts);
    }
  });
}

}  // namespace gpuprimes

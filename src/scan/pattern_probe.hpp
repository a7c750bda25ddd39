#pragma once

#include <bit>
#include <cstring>
#include <vector>

#include "math/selection.hpp"
#include "math/wheel.hpp"

namespace gpuprimes {

/// Finds where a pattern starts among 64 bits of a PrimeBitmap at once. For starts with the same bit of their
/// bytes, each member is the same bit of a byte that is the same distance on.
class PatternProbe {
 public:
  explicit PatternProbe(const Selection& selection) : single_(selection.members() == 1) {
    for (const uint32_t residue : kWheelResidues) {
      std::vector<Place> places;
      for (const uint32_t offset : selection.pattern_at(residue)) {
        const uint8_t bit = kWheelBit[(residue + offset) % kWheel];
        if (bit != 0) places.push_back({(residue + offset) / kWheel, std::countr_zero(bit)});
      }
      if (places.size() == selection.members()) members_by_start_.push_back(places);
    }
  }

  /// The bitmap must reach to the last member of a match in these 8 bytes, or have a margin there.
  uint64_t operator()(const uint8_t* word) const {
    if (single_) return kMax64;
    uint64_t starts = 0;
    for (const std::vector<Place>& members : members_by_start_) {
      uint64_t all_prime = 0x0101010101010101;
      for (size_t i = 0; i < members.size() && (i < 8 || all_prime != 0); ++i) {
        uint64_t bits = 0;
        std::memcpy(&bits, word + members[i].byte, sizeof bits);
        all_prime &= bits >> members[i].bit;
      }
      starts |= all_prime << members.front().bit;
    }
    return starts;
  }

 private:
  struct Place {
    size_t byte;
    int bit;
  };
  bool single_;
  std::vector<std::vector<Place>> members_by_start_;
};

}  // namespace gpuprimes

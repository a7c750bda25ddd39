#include "sieve/host/prime_bitmap.hpp"

#include "core/instruction_sets.hpp"
#include "os/machine.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kWordSpan = PrimeBitmap::kWordSpan;
constexpr size_t kMostAtOnce = 8;
constexpr size_t kBlockBytes = kKiB;

// Narrower entries tempt compilers to gather them in memory, and reading that back stalls the processor.
constexpr std::array<uint32_t, 64> kBitOffsets = [] {
  std::array<uint32_t, 64> offsets{};
  for (size_t bit = 0; bit < offsets.size(); ++bit) offsets[bit] = static_cast<uint32_t>(candidate(bit));
  return offsets;
}();

// What a byte's bits stand for, as eight 16-bit offsets in two words, and how many of them count.
struct ByteTables {
  alignas(16) std::array<std::array<uint64_t, 2>, 256> offsets{};
  std::array<uint8_t, 256> counts{};
};
constexpr ByteTables kByteTables = [] {
  ByteTables tables;
  for (size_t byte = 0; byte < 256; ++byte) {
    uint8_t& count = tables.counts[byte];
    for (size_t bits = byte; bits != 0; bits &= bits - 1, ++count) {
      tables.offsets[byte][count / 4] |= uint64_t{kBitOffsets[static_cast<size_t>(std::countr_zero(bits))]}
                                         << count % 4 * 16;
    }
  }
  return tables;
}();

std::span<const uint64_t> wheel_primes_in(Range range) {
  return {std::ranges::lower_bound(kWheelPrimes, range.first),
          std::ranges::upper_bound(kWheelPrimes, range.last)};
}

void for_each_word(const PrimeBitmap& bitmap, Range within, const auto& visit) {
  if (within.last < 7) return;
  const uint64_t base = bitmap.base();
  const uint64_t first = std::max<uint64_t>(within.first, 7) - base;
  const uint64_t last = within.last - base;
  uint64_t word = first / kWordSpan;
  uint64_t bits = bitmap.word(word) & ~PrimeBitmap::kBitsBelow[first % kWordSpan];
  for (; word < last / kWordSpan; bits = bitmap.word(++word)) visit(base + word * kWordSpan, bits);
  visit(base + word * kWordSpan, bits & PrimeBitmap::kBitsBelow[last % kWordSpan + 1]);
}

// A word's primes are written so many at a time even if fewer are left, which spares mispredicted branches.
template <size_t AtOnce, typename Prime>
Prime* write_in_groups(const PrimeBitmap& bitmap, Range within, Prime* first_out) {
  // With this bit set a word is never 0, so finding its lowest bit needs no branch.
  constexpr uint64_t kLastBit = uint64_t{1} << 63U;
  return with_best_instructions([&] {
    Prime* end = first_out;
    for_each_word(bitmap, within, [&](uint64_t word_start, uint64_t bits) {
      const Prime start = static_cast<Prime>(word_start);
      Prime* out = std::exchange(end, end + count_bits(bits));
      do {
        for (size_t i = 0; i < AtOnce; ++i, bits &= bits - 1)
          *out++ = start + kBitOffsets[static_cast<size_t>(std::countr_zero(bits | kLastBit))];
      } while (out < end);
    });
    return end;
  });
}

// Where most bytes hold a prime, it is faster to take each byte's from a table, and to widen them afterwards.
template <typename Prime>
Prime* write_block_by_bytes(const PrimeBitmap& bitmap, Range block, Prime* out) {
  constexpr uint64_t kInEachOffset = 0x0001000100010001;
  static_assert(kBlockBytes * kWheel + 2 * kWordSpan <= 1U << 16U);
  return with_best_instructions([&] {
    const uint64_t origin = block.first - (block.first - bitmap.base()) % kWordSpan;
    std::array<uint16_t, 8 * kBlockBytes + 8> offsets;
    uint16_t* end = offsets.data();
    for_each_word(bitmap, block, [&](uint64_t word_start, uint64_t bits) {
      uint64_t start = (word_start - origin) * kInEachOffset;
      for (size_t byte = 0; byte < 8; ++byte, bits >>= 8U, start += kWheel * kInEachOffset) {
        const auto& [low, high] = kByteTables.offsets[bits & 255U];
        const std::array<uint64_t, 2> moved{low + start, high + start};
        std::memcpy(end, moved.data(), sizeof moved);
        end += kByteTables.counts[bits & 255U];
      }
    });
    return std::transform(offsets.data(), end, out,
                          [origin](uint16_t offset) { return static_cast<Prime>(origin + offset); });
  });
}

// Writes the primes, and up to kMostAtOnce of junk after them. Returns their end.
template <typename Prime>
Prime* write_primes(const PrimeBitmap& bitmap, Range within, Prime* out) {
  for (const uint64_t prime : wheel_primes_in(within)) *out++ = static_cast<Prime>(prime);
  constexpr uint64_t kSampleWords = 16;
  const uint64_t per_word = bitmap.count(prefix(within, kSampleWords * kWordSpan)) / kSampleWords;
  if (per_word < 2) return write_in_groups<2>(bitmap, within, out);
  if (per_word < 6) return write_in_groups<kMostAtOnce>(bitmap, within, out);
  for_each_piece(within, kBlockBytes * kWheel,
                 [&](Range block) { out = write_block_by_bytes(bitmap, block, out); });
  return out;
}

}  // namespace

void PrimeBitmap::cover(Range range) {
  range_ = range;
  base_ = range.first - range.first % kWheel;
  if (size() + 2 * kMargin <= capacity_) return;
  storage_.reset();
  capacity_ = 0;
  // Unlike a vector, this leaves fresh pages untouched, for the threads that fill them.
  storage_.reset(static_cast<uint8_t*>(std::calloc(size() + 2 * kMargin, 1)));
  if (!storage_) throw std::bad_alloc();
  capacity_ = size() + 2 * kMargin;
  os::prefer_huge_pages(storage_.get(), capacity_);
}

uint64_t PrimeBitmap::count(Range within) const {
  return wheel_primes_in(within).size() + with_best_instructions([&] {
           uint64_t total = 0;
           for_each_word(*this, within,
                         [&](uint64_t /*word_start*/, uint64_t bits) { total += count_bits(bits); });
           return total;
         });
}

std::span<uint64_t> PrimeBitmap::list_block(Range within, BlockRoom& room) const {
  static_assert(kBlockSpan == kBlockBytes * kWheel &&
                BlockRoom().size() >= kWheelPrimes.size() + 8 * kBlockBytes + kMostAtOnce);
  ASSERT(within.last - within.first < kBlockSpan);
  return {room.data(), write_primes(*this, within, room.data())};
}

void PrimeBitmap::for_each_block(Range within, const std::function<void(std::span<uint64_t>)>& visit) const {
  BlockRoom room;
  for_each_piece(within, kBlockSpan, [&](Range piece) {
    const std::span<uint64_t> primes = list_block(piece, room);
    if (!primes.empty()) visit(primes);
  });
}

std::span<const uint32_t> PrimeBitmap::list(Range within, std::vector<uint32_t>& room) const {
  ASSERT(within.last <= kMax32);
  room.resize(std::max<size_t>(room.size(), count(within) + kMostAtOnce));
  return {room.data(), write_primes(*this, within, room.data())};
}

}  // namespace gpuprimes

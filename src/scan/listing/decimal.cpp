#include "scan/listing/decimal.hpp"

#include <array>
#include <charconv>
#include <cstring>

namespace gpuprimes {
namespace {

constexpr size_t kLongestNumber = 20;
constexpr uint64_t kTailLimit = 10'000;

constexpr std::array<std::array<char, 4>, kTailLimit> kTails = [] {
  std::array<std::array<char, 4>, kTailLimit> tails{};
  for (size_t n = 0; n < kTailLimit; ++n) {
    for (size_t place = 4, rest = n; place-- > 0; rest /= 10)
      tails[n][place] = static_cast<char>('0' + rest % 10);
  }
  return tails;
}();

// Neighbouring primes share all but their last four digits, so the rest is formatted once and copied.
class NeighbourWriter {
 public:
  /// May write up to 16 bytes of junk after the number.
  char* write(char* out, uint64_t n) {
    if (n < kTailLimit) return std::to_chars(out, out + kLongestNumber, n).ptr;
    if (n - head_value_ >= kTailLimit || n < head_value_) {
      head_value_ = n - n % kTailLimit;
      head_size_ =
          std::to_chars(head_.data(), head_.data() + head_.size(), n / kTailLimit).ptr - head_.data();
    }
    std::memcpy(out, head_.data(), head_.size());
    std::memcpy(out + head_size_, kTails[n - head_value_].data(), 4);
    return out + head_size_ + 4;
  }

 private:
  uint64_t head_value_ = 0;
  std::array<char, 16> head_{};
  std::ptrdiff_t head_size_ = 0;
};

}  // namespace

unsigned decimal_digits(uint64_t n) {
  unsigned digits = 1;
  for (; n >= 10; n /= 10) ++digits;
  return digits;
}

uint64_t last_with_same_digits(uint64_t n) {
  uint64_t last = 9;
  while (last < n) last = saturating_add(saturating_multiply(last, 10), 9);
  return last;
}

PayloadOf<char> format_lines(std::span<const uint64_t> starts, const Selection& selection) {
  if (starts.empty()) return {};
  const size_t line_size = selection.members() * (decimal_digits(starts.back() + selection.reach()) + 1);
  const std::shared_ptr<char[]> text(new char[starts.size() * line_size + kLongestNumber]);
  char* out = text.get();
  NeighbourWriter writer;
  const bool groups = selection.members() > 1;
  for (const uint64_t start : starts) {
    out = writer.write(out, start);
    if (groups) {
      for (const uint32_t offset : std::span(selection.pattern_at(start)).subspan(1)) {
        *out++ = ' ';
        out = writer.write(out, start + offset);
      }
    }
    *out++ = '\n';
  }
  return {text, std::span(text.get(), out)};
}

}  // namespace gpuprimes

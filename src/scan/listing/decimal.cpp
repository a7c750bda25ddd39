#include "scan/listing/decimal.hpp"

#include <array>
#include <charconv>
#include <cstring>

namespace gpuprimes {
namespace {

constexpr size_t kLongestNumber = 20;
constexpr size_t kLongestText = 16;
constexpr std::string_view kDigits = "0123456789";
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

// A copy of a fixed size is one instruction.
class PaddedText {
 public:
  explicit PaddedText(const std::string& text) : size_(text.copy(bytes_.data(), bytes_.size())) {}
  /// May write up to 16 bytes of junk after the text.
  char* write(char* out) const {
    std::memcpy(out, bytes_.data(), bytes_.size());
    return out + size_;
  }

 private:
  std::array<char, kLongestText> bytes_{};
  size_t size_;
};

uint64_t number_at(std::string_view text) {
  uint64_t n = 0;
  std::from_chars(text.data(), text.data() + text.size(), n);
  return n;
}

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

LineTexts LineTexts::of(const LineLayout& layout, size_t members) {
  require_argument(layout.before_members.size() == members,
                   "a line's layout needs a text before each member");
  LineTexts line{layout.before_members};
  line.texts.push_back(layout.after);
  require_argument(line.is_sound() && !(layout.numbered && line.texts.front().empty()),
                   "each text of a line's layout needs 1 to 16 bytes, with no digit at either end");
  return line;
}

bool LineTexts::is_sound() const {
  const auto parts_numbers = [](const std::string& text) {
    return !text.empty() && text.size() <= kLongestText &&
           kDigits.find(text.front()) == std::string_view::npos &&
           kDigits.find(text.back()) == std::string_view::npos;
  };
  return texts.size() >= 2 &&
         std::all_of(texts.begin() + (texts.front().empty() ? 1 : 0), texts.end(), parts_numbers);
}

uint64_t LineTexts::line_size(uint64_t digits) const {
  uint64_t size = members() * digits;
  for (const std::string& text : texts) size += text.size();
  return size;
}

uint64_t LineTexts::first_number(std::string_view lines) const {
  return lines.starts_with(texts.front()) ? number_at(lines.substr(texts.front().size())) : 0;
}

uint64_t LineTexts::last_number(std::string_view lines) const {
  if (!lines.ends_with(texts.back())) return 0;
  lines.remove_suffix(texts.back().size());
  return number_at(lines.substr(lines.find_last_not_of(kDigits) + 1));
}

std::string_view LineTexts::first_lines(std::string_view lines, uint64_t count) const {
  size_t size = 0;
  for (; count != 0; --count, size += texts.back().size()) {
    for (size_t member = 0; member < members(); ++member) {
      size += texts[member].size();
      while (size < lines.size() && lines[size] >= '0' && lines[size] <= '9') ++size;
    }
  }
  return lines.substr(0, size);
}

size_t room_for_lines(std::span<const uint64_t> members, const LineTexts& line, bool numbered) {
  const uint64_t each = line.line_size(decimal_digits(members.back())) + (numbered ? kLongestNumber : 0);
  return members.size() / line.members() * each + kLongestNumber;
}

char* write_lines(char* out, std::span<const uint64_t> members, const LineTexts& line, uint64_t index) {
  const std::vector<PaddedText> texts(line.texts.begin(), line.texts.end());
  // Copies, since the compiler must assume that a write to `out` changes anything that is in memory.
  const PaddedText first = texts.front();
  const PaddedText last = texts.back();
  const std::span<const PaddedText> between = std::span(texts).subspan(1, texts.size() - 2);
  NeighbourWriter numbers;
  NeighbourWriter indices;
  for (const uint64_t *member = members.data(), *end = member + members.size(); member != end;) {
    if (index != 0) out = indices.write(out, index++);
    out = numbers.write(first.write(out), *member++);
    for (const PaddedText& text : between) out = numbers.write(text.write(out), *member++);
    out = last.write(out);
  }
  return out;
}

PayloadOf<char> format_lines(std::span<const uint64_t> members, const LineTexts& line) {
  if (members.empty()) return {};
  const std::shared_ptr<char[]> text(new char[room_for_lines(members, line, false)]);
  return {text, std::span(text.get(), write_lines(text.get(), members, line, 0))};
}

}  // namespace gpuprimes

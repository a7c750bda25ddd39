#include "cli/input/byte_source.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include <utf8.h>

#include "cli/refusal.hpp"
#include "os/clock.hpp"
#include "os/path.hpp"

namespace gpuprimes::cli {
namespace {

// A writer that has sent less than this may be waiting for the answer.
constexpr size_t kBulkBytes = 4096;
constexpr int kBulkPauseMilliseconds = 3;
constexpr double kLongestGatheringSeconds = 0.2;
constexpr int kStopCheckMilliseconds = 50;

Error read_failure(const std::string& name, const std::system_error& error) {
  return {ErrorKind::io, fmt::format("cannot read {}: {}", name, error.code().message())};
}

bool starts_pair(char16_t unit) { return (unit & 0xfc00U) == 0xd800; }
bool ends_pair(char16_t unit) { return (unit & 0xfc00U) == 0xdc00; }

}  // namespace

ByteSource::ByteSource(const std::string& name) : name_("standard input") {
  try {
    if (!name.empty() && name != "-") {
      name_ = name;
      file_ = os::File(os::path_from(name), os::File::Mode::read);
    }
    size_ = file_.size();
    file_.enlarge_pipe();
  } catch (const std::system_error& error) {
    throw read_failure(name_, error);
  }
}

bool ByteSource::starts_with(std::string_view bytes) {
  while (!ended_ && held_.size() < bytes.size() && bytes.starts_with(held_)) hold_another_byte();
  return held_.starts_with(bytes);
}

void ByteSource::recognise_utf16() {
  while (!ended_ && held_.size() < 2) hold_another_byte();
  // Without a byte-order mark, the first character's empty half gives UTF-16 away.
  if (held_.size() < 2 || held_[0] == held_[1]) return;
  if (held_.starts_with("\xff\xfe") || held_[1] == '\0') encoding_ = Encoding::utf16_little;
  if (held_.starts_with("\xfe\xff") || held_[0] == '\0') encoding_ = Encoding::utf16_big;
}

size_t ByteSource::read(std::span<char> buffer) {
  return encoding_ == Encoding::bytes ? read_bytes(buffer) : read_utf16(buffer);
}

size_t ByteSource::read_file(std::span<char> buffer) {
  while (!ended_ && !file_.readable_within(kStopCheckMilliseconds)) ended_ = stopped_;
  const Stopwatch gathering;
  size_t filled = 0;
  try {
    while (!ended_ && filled < buffer.size()) {
      const size_t done = file_.read(buffer.subspan(filled));
      filled += done;
      ended_ = done == 0;
      if (ended_ || gathering.seconds() > kLongestGatheringSeconds ||
          !file_.readable_within(filled < kBulkBytes ? 0 : kBulkPauseMilliseconds)) {
        break;
      }
    }
  } catch (const std::system_error& error) {
    throw read_failure(name_, error);
  }
  bytes_read_ += filled;
  return filled;
}

void ByteSource::hold_another_byte() {
  char byte = 0;
  if (read_file({&byte, 1}) != 0) held_ += byte;
}

size_t ByteSource::read_bytes(std::span<char> buffer) {
  const size_t count = held_.copy(buffer.data(), buffer.size());
  held_.erase(0, count);
  // What was only looked at may be a whole line, whose writer waits for the answer.
  const bool may_wait = std::exchange(has_begun_, true) || count == 0;
  return count + (held_.empty() && (may_wait || is_ready()) ? read_file(buffer.subspan(count)) : 0);
}

size_t ByteSource::read_utf16(std::span<char> buffer) {
  // Two bytes may become three, and the end of a cut file one more.
  const std::span<char> bytes = buffer.first((buffer.size() - 1) / 3 * 2);
  const size_t filled = read_bytes(bytes);
  const size_t high = encoding_ == Encoding::utf16_little ? 1 : 0;
  const auto byte = [&](size_t index) -> unsigned { return static_cast<unsigned char>(bytes[index]); };
  units_.resize(filled / 2);
  for (size_t unit = 0; unit < units_.size(); ++unit) {
    units_[unit] = static_cast<char16_t>(byte(2 * unit + high) << 8U | byte(2 * unit + 1 - high));
  }
  if (!ended_ && !units_.empty() && starts_pair(units_.back())) units_.pop_back();
  held_.assign(bytes.data() + 2 * units_.size(), filled - 2 * units_.size());
  // Half a character spoils its token, which is then reported like any other.
  for (size_t unit = 0; unit < units_.size(); ++unit) {
    if (starts_pair(units_[unit]) && ends_pair(units_[unit + 1])) {
      ++unit;
    } else if (starts_pair(units_[unit]) || ends_pair(units_[unit])) {
      units_[unit] = '?';
    }
  }
  if (ended_ && !std::exchange(held_, "").empty()) units_ += '?';
  return static_cast<size_t>(utf8::unchecked::utf16to8(units_.begin(), units_.end(), buffer.data()) -
                             buffer.data());
}

}  // namespace gpuprimes::cli

#include "cli/input/byte_source.hpp"

#include <system_error>

#include "cli/instant.hpp"
#include "cli/refusal.hpp"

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

// Half of a surrogate pair is encoded by itself, which is enough to report it.
char* put_utf8(char* out, unsigned unit) {
  const int trailing = static_cast<int>(unit >= 0x80) + static_cast<int>(unit >= 0x800);
  constexpr unsigned kLeads[] = {0x00, 0xc0, 0xe0};
  *out++ = static_cast<char>(kLeads[trailing] | unit >> (6 * trailing));
  for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
    *out++ = static_cast<char>(0x80 | ((unit >> shift) & 0x3f));
  }
  return out;
}

}  // namespace

ByteSource::ByteSource(const std::string& name, bool is_text)
    : name_("standard input"), encoding_(is_text ? Encoding::unknown : Encoding::bytes) {
  try {
    if (!name.empty() && name != "-") {
      name_ = name;
      file_ = os::File(name, os::File::Mode::read);
    }
    size_ = file_.size();
    file_.enlarge_pipe();
  } catch (const std::system_error& error) {
    throw read_failure(name_, error);
  }
}

size_t ByteSource::read(std::span<char> buffer) {
  try {
    if (encoding_ == Encoding::unknown) return detect_encoding(buffer);
    return encoding_ == Encoding::bytes ? read_raw(buffer) : read_decoded(buffer);
  } catch (const std::system_error& error) {
    throw read_failure(name_, error);
  }
}

size_t ByteSource::read_raw(std::span<char> buffer) {
  while (!ended_ && !file_.readable_within(kStopCheckMilliseconds)) ended_ = stopped_;
  const Instant started = now();
  size_t filled = 0;
  while (!ended_ && filled < buffer.size()) {
    const size_t done = file_.read(buffer.subspan(filled));
    filled += done;
    ended_ = done == 0;
    if (ended_ || seconds_since(started) > kLongestGatheringSeconds ||
        !file_.readable_within(filled < kBulkBytes ? 0 : kBulkPauseMilliseconds)) {
      break;
    }
  }
  bytes_read_ += filled;
  return filled;
}

size_t ByteSource::detect_encoding(std::span<char> buffer) {
  size_t filled = read_raw(buffer);
  if (filled == 1) filled += read_raw(buffer.subspan(1));
  const std::string_view start(buffer.data(), std::min<size_t>(filled, 2));
  encoding_ = Encoding::bytes;
  // Without a byte-order mark, the first character's empty half gives UTF-16 away.
  if (start.size() < 2 || start[0] == start[1]) return filled;
  if (start == "\xff\xfe" || start[1] == '\0') encoding_ = Encoding::utf16_little;
  if (start == "\xfe\xff" || start[0] == '\0') encoding_ = Encoding::utf16_big;
  if (encoding_ == Encoding::bytes) return filled;
  undecoded_.assign(buffer.data(), filled);
  return decode(buffer);
}

size_t ByteSource::read_decoded(std::span<char> buffer) {
  if (undecoded_.size() < 2) undecoded_.append(buffer.data(), read_raw(buffer));
  return decode(buffer);
}

size_t ByteSource::decode(std::span<char> buffer) {
  const size_t high = encoding_ == Encoding::utf16_little ? 1 : 0;
  const auto byte = [&](size_t index) -> unsigned { return static_cast<unsigned char>(undecoded_[index]); };
  char* out = buffer.data();
  const char* const last_start = out + buffer.size() - 4;
  size_t used = 0;
  for (; used + 1 < undecoded_.size() && out <= last_start; used += 2) {
    out = put_utf8(out, byte(used + high) << 8 | byte(used + 1 - high));
  }
  undecoded_.erase(0, used);
  if (ended_ && undecoded_.size() == 1) {
    // The file was cut mid-character. This spoils its last token, which may be incomplete too.
    *out++ = '?';
    undecoded_.clear();
  }
  return static_cast<size_t>(out - buffer.data());
}

}  // namespace gpuprimes::cli

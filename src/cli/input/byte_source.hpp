#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "os/process.hpp"

namespace gpuprimes::cli {

/// A file or standard input, in blocks as large as its writer's pace allows.
class ByteSource {
 public:
  /// An empty name or "-" is standard input. With `is_text`, UTF-16 is recognised and turned into UTF-8.
  ByteSource(const std::string& name, bool is_text);

  /// Waits for some bytes, and then takes what follows promptly. The buffer holds at least 8.
  /// Throws ErrorKind::io if reading fails.
  size_t read(std::span<char> buffer);
  [[nodiscard]] bool ended() const { return ended_ && undecoded_.empty(); }
  /// From any thread: makes the input end within a moment.
  void stop() { stopped_ = true; }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_terminal() const { return file_.is_terminal(); }
  [[nodiscard]] uint64_t bytes_read() const { return bytes_read_; }
  /// 0 if unknown.
  [[nodiscard]] uint64_t size() const { return size_; }

 private:
  enum class Encoding { unknown, bytes, utf16_little, utf16_big };

  size_t read_raw(std::span<char> buffer);
  size_t read_decoded(std::span<char> buffer);
  size_t detect_encoding(std::span<char> buffer);
  size_t decode(std::span<char> buffer);

  std::string name_;
  os::File file_{os::File::standard_input};
  Encoding encoding_;
  std::string undecoded_;
  uint64_t size_ = 0;
  uint64_t bytes_read_ = 0;
  bool ended_ = false;
  std::atomic<bool> stopped_ = false;
};

}  // namespace gpuprimes::cli

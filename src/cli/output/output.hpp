#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace gpuprimes::cli {

/// Where results go: standard output, a device or pipe, or a file that appears only once it is whole.
/// A closed pipe ends the process; other failures throw ErrorKind::io.
class Output {
 public:
  /// How much of a file was written, and a hash of the end of that.
  struct Mark {
    uint64_t bytes = 0;
    uint64_t tail_hash = 0;
  };

  /// An empty name or "-" is standard output. What FILE.partial holds stays until the first write.
  explicit Output(const std::string& name = "");
  /// Removes an unfinished file, unless a checkpoint depends on it.
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  [[nodiscard]] bool is_file() const { return !partial_.empty(); }
  [[nodiscard]] bool is_terminal() const { return terminal_; }
  void die_if_reader_left() const;

  /// Sets what comes first. It waits for the first write, so a refused question prints nothing.
  void set_header(std::string header);
  /// Overwrites the header with another of the same size. Only `commit` may follow.
  void rewrite_header(std::string_view header);
  /// Writes at once, without a copy.
  void write(std::string_view bytes);
  /// With `durable`, the file also survives a power cut from then on.
  void commit(bool durable = false);

  /// Makes a file durable so far, and keeps it if the run fails.
  Mark save();
  /// Continues a file from an earlier run's save. Refuses, changing nothing, if it is not that file.
  void restore(Mark mark);

 private:
  void open_partial();
  void begin();
  [[nodiscard]] uint64_t tail_hash(const os::File& file, uint64_t end) const;
  [[nodiscard]] bool holds(const os::File& file, Mark mark) const;
  void set_disposable(bool disposable);
  template <typename Action>
  void guarded(const Action& action);

  std::string name_;
  os::File file_{os::File::standard_output};
  std::filesystem::path target_;
  std::filesystem::path partial_;
  std::string header_;
  uint64_t bytes_ = 0;
  bool terminal_ = false;
  bool begun_ = false;
  bool disposable_ = false;
};

}  // namespace gpuprimes::cli

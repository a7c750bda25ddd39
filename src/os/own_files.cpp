#include "os/own_files.hpp"

#include <random>
#include <system_error>

#include "gpuprimes/error.hpp"

namespace gpuprimes::os {
namespace fs = std::filesystem;

LockedFile::LockedFile(fs::path path, const std::string& subject) : path_(std::move(path)) {
  do {
    File::operator=(File(path_, Mode::update));
    if (!try_lock()) {
      throw Error(ErrorKind::invalid_argument,
                  "another run is using " + subject + "; wait for it, or name another file");
    }
  } while (!is_at(path_));  // The last holder may have removed or renamed it between the open and the lock.
}

bool LockedFile::remove() const noexcept {
  try {
    return is_at(path_) && fs::remove(path_);
  } catch (const std::exception&) {
    return false;
  }
}

void replace_file(const fs::path& file, std::string_view content, bool durable) {
  // A durable file has one writer, under a lock; a fixed name keeps crashes from leaving many drafts.
  const fs::path draft = fs::path(file) += ".new" + (durable ? "" : std::to_string(std::random_device()()));
  File written(draft, File::Mode::update);
  try {
    written.truncate(0);
    written.write(content);
    if (durable) written.sync();
    written.close();
    fs::rename(draft, file);
  } catch (const std::system_error&) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  if (durable) sync_folder(file.parent_path());
}

}  // namespace gpuprimes::os

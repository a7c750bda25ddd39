#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <random>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/system.hpp"

namespace gpuprimes::os {
namespace {

std::optional<std::filesystem::path> absolute_path_in(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || value[0] != '/') return std::nullopt;
  return value;
}

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

// A rename lasts only once its folder is on disk. Some file systems cannot sync a folder.
void sync_folder_of(const std::filesystem::path& file) {
  const int folder = open(file.has_parent_path() ? file.parent_path().c_str() : ".", O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

bool still_names(const std::filesystem::path& file, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return stat(file.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_ino == opened.st_ino;
}

}  // namespace

unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

std::optional<std::filesystem::path> user_cache_folder() {
  if (std::optional<std::filesystem::path> folder = absolute_path_in("XDG_CACHE_HOME")) return folder;
  const std::optional<std::filesystem::path> home = absolute_path_in("HOME");
  if (!home) return std::nullopt;
#ifdef __APPLE__
  return *home / "Library" / "Caches";
#else
  return *home / ".cache";
#endif
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (std::align(kHugePage, kHugePage, memory, bytes) == nullptr) return;
  madvise(memory, bytes - bytes % kHugePage, MADV_HUGEPAGE);
#endif
}

void replace_file(const std::filesystem::path& file, std::string_view content, bool durable) {
  // A durable file has one writer, under a lock; a fixed name keeps crashes from leaving many drafts.
  const std::string draft = file.string() + ".new" + (durable ? "" : std::to_string(std::random_device()()));
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  int error = write_all(descriptor, content) && (!durable || fsync(descriptor) == 0) ? 0 : errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && rename(draft.c_str(), file.c_str()) != 0) error = errno;
  if (error != 0) {
    unlink(draft.c_str());
    throw std::system_error(error, std::generic_category());
  }
  if (durable) sync_folder_of(file);
}

FileLock::FileLock(std::filesystem::path file) : file_(std::move(file)) {
  while (!held()) {
    const int descriptor = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) throw std::system_error(errno, std::generic_category());
    // Some cluster file systems have no locks at all; that must not forbid checkpoints there.
    const bool taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // The last holder may have removed the file between the open and the lock.
    if (!taken && still_names(file_, descriptor)) {
      handle_ = descriptor;
    } else {
      close(descriptor);
      if (taken) return;
    }
  }
}

FileLock::~FileLock() {
  if (!held()) return;
  unlink(file_.c_str());
  close(static_cast<int>(handle_));
}

}  // namespace gpuprimes::os

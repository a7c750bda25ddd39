// Preloaded, it makes Linux look like another machine. Each variable turns on one thing.
//
// NO_LOCKS: the file system has no locks. SLOW_DISK: each write takes three milliseconds or more.
// MADE_UP_ROOT: the files of control groups are read from that folder. DISK_LOG: that file gets a line for
// each sync and renaming. PEAK_LOG: that file gets the most memory that the process held, in KiB.
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <unistd.h>

namespace {

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void log_line(const char* variable, const char* verb, const char* text) {
  const char* name = std::getenv(variable);
  std::FILE* log = name != nullptr ? std::fopen(name, "a") : nullptr;
  if (log == nullptr) return;
  std::fprintf(log, "%s %s\n", verb, text);
  std::fclose(log);
}

[[gnu::destructor]] void log_peak() {
  std::FILE* status = std::fopen("/proc/self/status", "r");
  if (status == nullptr) return;
  char word[100] = "";
  while (std::fscanf(status, "%99s", word) == 1) {
    if (std::strcmp(word, "VmHWM:") == 0 && std::fscanf(status, "%99s", word) == 1)
      log_line("PEAK_LOG", "peak", word);
  }
  std::fclose(status);
}

}  // namespace

// The names are given to the linker alone, since the system's headers declare each in their own way.
int mock_flock(int descriptor, int operation) asm("flock");
ssize_t mock_write(int descriptor, const void* bytes, size_t size) asm("write");
int mock_fsync(int descriptor) asm("fsync");
int mock_rename(const char* from, const char* to) asm("rename");
std::FILE* mock_fopen(const char* name, const char* mode) asm("fopen");
// GCC 12's streams open their files by this name, and GCC 14's by the other.
std::FILE* mock_fopen64(const char* name, const char* mode) asm("fopen64");

int mock_flock(int descriptor, int operation) {
  if (std::getenv("NO_LOCKS") == nullptr) return real<decltype(mock_flock)>("flock")(descriptor, operation);
  errno = ENOLCK;
  return -1;
}

ssize_t mock_write(int descriptor, const void* bytes, size_t size) {
  if (std::getenv("SLOW_DISK") != nullptr && lseek(descriptor, 0, SEEK_CUR) >= 0) usleep(3000);
  return real<decltype(mock_write)>("write")(descriptor, bytes, size);
}

int mock_fsync(int descriptor) {
  char link[100] = "";
  char name[PATH_MAX] = "";
  std::snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  if (readlink(link, name, sizeof name - 1) > 0) log_line("DISK_LOG", "sync", std::strrchr(name, '/') + 1);
  return real<decltype(mock_fsync)>("fsync")(descriptor);
}

int mock_rename(const char* from, const char* to) {
  log_line("DISK_LOG", "rename", from);
  return real<decltype(mock_rename)>("rename")(from, to);
}

std::FILE* mock_fopen(const char* name, const char* mode) { return mock_fopen64(name, mode); }

std::FILE* mock_fopen64(const char* name, const char* mode) {
  const char* root = std::getenv("MADE_UP_ROOT");
  char moved[PATH_MAX] = "";
  std::snprintf(moved, sizeof moved, "%s%s",
                root != nullptr && std::strstr(name, "/cgroup") != nullptr ? root : "", name);
  return real<decltype(mock_fopen64)>("fopen64")(moved, mode);
}

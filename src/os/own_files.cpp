#include "os/own_files.hpp"

#include <random>
#include <system_error>

#include "gpuprimes/error.hpp"

namespace gpuprimes::os {
namespace fs = std::filesystem;
namespace {

// It is never more open than its model, not even while it is empty.
File create_like(const fs::path& path, const fs::path& model) {
  if (!fs::exists(model)) return {path, File::Mode::create};
  File file(path, File::Mode::create_private);
  file.imitate(model);
  return file;
}

}  // namespace

fs::path follow_links(fs::path path) {
  for (int hops = 0; fs::is_symlink(path); ++hops) {
    if (hops == 40) throw std::system_error(std::make_error_code(std::errc::too_many_symbolic_link_levels));
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

fs::path true_name(const fs::path& path) { return fs::weakly_canonical(fs::absolute(follow_links(path))); }

LockedFile::LockedFile(fs::path path, const std::string& subject, const fs::path& model)
    : path_(std::move(path)) {
  // Other runs may create, remove or rename the file between any two of these steps.
  for (;;) {
    const fs::file_status found = fs::symlink_status(path_);
    created_ = !fs::exists(found);
    if (!created_ && !fs::is_regular_file(found)) {
      throw Error(ErrorKind::invalid_argument,
                  path_.string() +
                      " is in the way: it is a link, a folder or the like. It was left untouched; "
                      "move it, or name another file");
    }
    try {
      File::operator=(created_ ? create_like(path_, model) : File(path_, Mode::update));
    } catch (const std::system_error& error) {
      if (error.code() == (created_ ? std::errc::file_exists : std::errc::no_such_file_or_directory))
        continue;
      throw;
    }
    if (!try_lock()) {
      throw Error(ErrorKind::invalid_argument,
                  "another run is using " + subject + "; wait for it, or name another file");
    }
    if (is_at(path_)) return;
  }
}

void LockedFile::remove_if_possible() const noexcept {
  try {
    if (is_at(path_)) fs::remove(path_);
  } catch (const std::exception&) {
    return;  // A later run takes it over.
  }
}

void replace_file(const fs::path& file, std::string_view content, bool durable,
                  const std::function<void()>& last_check) {
  // A fixed name keeps crashes from leaving many drafts.
  const fs::path draft = draft_name(file) += durable ? "" : std::to_string(std::random_device()());
  const File written = create_like(draft, file);
  try {
    written.write(content);
    if (durable) written.sync();
    written.check_written();
    if (last_check) last_check();
    rename_over(draft, file);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  if (durable) sync_folder(file.parent_path());
}

}  // namespace gpuprimes::os

#include "cli/output/output.hpp"

#include <algorithm>
#include <system_error>

#include "cli/interrupts.hpp"
#include "cli/output/console.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {
namespace fs = std::filesystem;
namespace {

constexpr uint64_t kTailBytes = 4096;

// Renaming onto a link would replace the link, not the file that it names.
fs::path follow_links(fs::path path) {
  for (int hops = 0; hops < 40 && fs::is_symlink(path); ++hops)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

template <typename Action>
void Output::guarded(const Action& action) {
  try {
    action();
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::broken_pipe) die_of_closed_pipe();
    throw Error(ErrorKind::io, fmt::format("cannot write {}: {}", name_, error.code().message()));
  }
}

Output::Output(const std::string& name) : name_(name) {
  guarded([&] {
    if (name.empty() || name == "-") {
      name_ = "to standard output";
    } else if (os::is_stream(name)) {
      file_ = os::File(name, os::File::Mode::write);
    } else {
      target_ = follow_links(name);
      partial_ = fs::path(target_) += ".partial";
      const bool is_new = !fs::exists(partial_);
      open_partial();
      set_disposable(is_new);
    }
    terminal_ = file_.is_terminal();
    file_.enlarge_pipe();
  });
}

Output::~Output() {
  if (!disposable_) return;
  std::error_code ignored;
  fs::remove(partial_, ignored);
  keep_on_early_end(partial_);
}

void Output::open_partial() {
  file_ = os::File(partial_, os::File::Mode::update);
  if (!file_.try_lock())
    refuse("another run is writing {}; wait for it, or name another file", partial_.string());
}

void Output::set_disposable(bool disposable) {
  disposable_ = disposable;
  (disposable ? remove_on_early_end : keep_on_early_end)(partial_);
}

void Output::die_if_reader_left() const {
  if (file_.reader_left()) die_of_closed_pipe();
}

void Output::set_header(std::string header) { header_ = std::move(header); }

void Output::begin() {
  if (terminal_) clear_status();
  if (begun_) return;
  begun_ = true;
  if (is_file()) {
    set_disposable(true);
    if (file_.size() != 0) file_.truncate(0);
  }
  file_.write(header_);
  bytes_ = header_.size();
}

void Output::rewrite_header(std::string_view header) {
  guarded([&] {
    begin();
    file_.seek(0);
    file_.write(header);
  });
}

void Output::write(std::string_view bytes) {
  guarded([&] {
    begin();
    file_.write(bytes);
    bytes_ += bytes.size();
  });
}

void Output::commit(bool durable) {
  guarded([&] {
    begin();
    if (durable && is_file()) file_.sync();
    file_.close();
    if (!is_file()) return;
    // A private file stays private when it is replaced. Not every file system has permissions.
    std::error_code unsupported;
    if (fs::exists(target_)) fs::permissions(partial_, fs::status(target_).permissions(), unsupported);
    fs::rename(partial_, target_);
    set_disposable(false);
    if (durable) os::sync_folder(target_.parent_path());
  });
}

// FNV-1a. It leaves out the header, which may be rewritten after the last save.
uint64_t Output::tail_hash(const os::File& file, uint64_t end) const {
  std::string tail(std::min(kTailBytes, end - header_.size()), '\0');
  file.seek(end - tail.size());
  for (std::span<char> rest(tail); !rest.empty();) {
    const size_t done = file.read(rest);
    if (done == 0) throw std::system_error(std::make_error_code(std::errc::io_error));
    rest = rest.subspan(done);
  }
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : tail) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

bool Output::holds(const os::File& file, Mark mark) const {
  return mark.bytes >= header_.size() && file.size() >= mark.bytes &&
         tail_hash(file, mark.bytes) == mark.tail_hash;
}

Output::Mark Output::save() {
  Mark mark;
  guarded([&] {
    begin();
    file_.sync();
    if (disposable_) os::sync_folder(partial_.parent_path());
    set_disposable(false);
    mark = {bytes_, tail_hash(file_, bytes_)};
  });
  return mark;
}

void Output::restore(Mark mark) {
  guarded([&] {
    if (mark.bytes == header_.size()) {
      begin();  // No result was saved, so there is nothing to lose or to recognise.
    } else if (!holds(file_, mark)) {
      // A run killed between renaming its output and removing its checkpoint left the finished file.
      if (file_.size() != 0 || !fs::exists(target_) ||
          !holds(os::File(target_, os::File::Mode::read), mark)) {
        refuse(
            "the checkpoint continues {}, which is missing, too short or changed. Nothing was touched; "
            "repeat the first command's -o, or remove the checkpoint to start again",
            partial_.string());
      }
      set_disposable(false);
      file_.close();
      fs::rename(target_, partial_);
      open_partial();
    }
    set_disposable(false);
    file_.truncate(mark.bytes);
    file_.seek(mark.bytes);
    bytes_ = mark.bytes;
    begun_ = true;
  });
}

}  // namespace gpuprimes::cli

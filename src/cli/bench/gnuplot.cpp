#include "cli/bench/gnuplot.hpp"

#include <filesystem>
#include <iterator>
#include <random>
#include <system_error>

#include <utf8.h>

#include "cli/refusal.hpp"
#include "os/file.hpp"
#include "os/machine.hpp"

namespace gpuprimes::cli {
namespace {

// Within double quotes gnuplot would run a backquoted command. It reads \0 and three digits as one byte.
std::string escaped_bytes(std::string_view bytes) {
  std::string text = "\"";
  for (const char byte : bytes) text += fmt::format("\\0{:03o}", static_cast<unsigned char>(byte));
  return text + '"';
}

/// gnuplot has no access to the user's file, so it cannot misread its name or leave half of it.
class ScratchPicture {
 public:
  ScratchPicture() = default;
  ~ScratchPicture() {
    file_ = {};
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
  }
  ScratchPicture(const ScratchPicture&) = delete;
  ScratchPicture& operator=(const ScratchPicture&) = delete;

  [[nodiscard]] std::string name() const {
    const std::u8string text = path_.u8string();
    return {text.begin(), text.end()};
  }
  [[nodiscard]] std::string content() const {
    std::string bytes(file_.size(), '\0');
    bytes.resize(file_.read(bytes));
    return bytes;
  }

 private:
  std::filesystem::path path_ = std::filesystem::absolute(std::filesystem::temp_directory_path()) /
                                fmt::format("gpuprimes-{:08x}.svg", std::random_device()());
  os::File file_{path_, os::File::Mode::create_private};
};

}  // namespace

void require_gnuplot() {
  if (os::feed_command("gnuplot 2>" + os::null_device().string(), "")) return;
  refuse(
      "--chart needs gnuplot on PATH; install it (apt install gnuplot-nox, dnf install gnuplot, brew install "
      "gnuplot, or winget install gnuplot), or use --format csv and draw the rows elsewhere");
}

std::string run_gnuplot(const std::string& script) {
  try {
    const ScratchPicture picture;
    const bool ran = os::feed_command("gnuplot", fmt::format("set encoding utf8\nset output {}\n{}",
                                                             escaped_bytes(picture.name()), script));
    std::string content = picture.content();
    if (ran && content.find("</svg>") != std::string::npos) return content;
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::io,
                fmt::format("cannot draw the chart in the folder for temporary files: {}; see TMPDIR",
                            error.code().message()));
  }
  throw Error(ErrorKind::io,
              "gnuplot could not draw the chart; it must be version 5 or later, with its svg terminal");
}

std::string gnuplot_text(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  std::string shown_text;
  for (const char byte : valid) {
    // gnuplot passes "&#x" into the SVG as it is, and gives a backslash a meaning of its own.
    if ((byte == '#' && shown_text.ends_with('&')) || shown_text.ends_with('\\')) shown_text += "\u200b";
    shown_text += static_cast<unsigned char>(byte) < ' ' ? '?' : byte;
  }
  return escaped_bytes(shown_text);
}

}  // namespace gpuprimes::cli

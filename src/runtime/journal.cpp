#include "runtime/journal.hpp"

#include <fstream>
#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include "storage/sealed_file.hpp"

namespace gpuprimes {
namespace {

constexpr std::string_view kMagic = "gpuprimes checkpoint ";
constexpr std::string_view kHeader = "gpuprimes checkpoint 1";

std::string words_text(std::span<const uint64_t> words) {
  return words.empty() ? "" : fmt::format(" {}", fmt::join(words, " "));
}

// Looks at the start only: the name may be that of a huge file, given by mistake.
bool looks_like_checkpoint(const std::filesystem::path& file) {
  std::string start(kMagic.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kMagic;
}

}  // namespace

Journal::Journal(const std::filesystem::path& file, double seconds_between_saves, Checkpoint::Output output)
    : file_(file), seconds_between_saves_(seconds_between_saves), output_(std::move(output)) {
  if (output_.label.find_first_of("\r\n") != std::string::npos) {
    throw Error(ErrorKind::invalid_argument, "a checkpoint's label must be a single line");
  }
  try {
    lock_.emplace(std::filesystem::path(file) += ".lock", "the checkpoint " + file.string());
    if (std::filesystem::exists(file)) load();
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::io,
                fmt::format("cannot use the checkpoint {}: {}", file.string(), error.code().message()));
  }
}

void Journal::load() {
  const auto refusal = [&](std::string_view cause) {
    return Error(ErrorKind::invalid_argument,
                 fmt::format("{} {}. It was left untouched; name another file, or remove it to start again",
                             file_.string(), cause));
  };
  if (!std::filesystem::is_regular_file(file_) || !looks_like_checkpoint(file_)) {
    throw refusal("is damaged, unreadable or not a checkpoint");
  }
  const std::optional<std::string> content = unseal(read_file(file_).value_or(""));
  if (!content) throw refusal("is damaged: its checksum is wrong");
  if (!content->starts_with(std::string(kHeader) + "\n")) throw refusal("is from a newer gpuprimes");
  if (!parse(content->substr(kHeader.size() + 1))) throw refusal("is damaged: a line cannot be read");
}

bool Journal::parse(const std::string& content) {
  std::istringstream lines(content);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("job ")) {
      job_ = line.substr(4);
      continue;
    }
    std::istringstream fields(line);
    std::string key;
    fields >> key;
    std::vector<uint64_t> words{std::istream_iterator<uint64_t>(fields), {}};
    if (!fields.eof()) return false;
    if (key == "output") {
      output_state_ = std::move(words);
    } else if (key == "verified") {
      verified_ = true;
    } else if (key == "done") {
      stages_.push_back({std::nullopt, std::move(words)});
    } else if (key == "next" && !words.empty()) {
      stages_.push_back({words.front(), {words.begin() + 1, words.end()}});
    } else {
      return false;
    }
  }
  return !job_.empty();
}

void Journal::begin(const std::string& job, bool verify) {
  const std::string labelled = output_.label.empty() ? job : job + " as " + output_.label;
  if (!job_.empty() && job_ != labelled) {
    throw Error(ErrorKind::invalid_argument,
                fmt::format("the checkpoint {} holds another job ({}), not this one ({}). It was left "
                            "untouched; repeat that command, or name another file",
                            file_.string(), job_, labelled));
  }
  job_ = labelled;
  verified_ = verify && (verified_ || stages_.empty());
  if (!stages_.empty() && output_.restore) output_.restore(output_state_);
}

const Journal::Stage* Journal::stage(size_t index) const {
  return index < stages_.size() ? &stages_[index] : nullptr;
}

void Journal::save(size_t index, Stage stage) {
  stages_.resize(index);
  stages_.push_back(std::move(stage));
  if (output_.save) output_state_ = output_.save();
  std::string content = fmt::format("{}\njob {}\noutput{}\n", kHeader, job_, words_text(output_state_));
  if (verified_) content += "verified\n";
  for (const Stage& saved : stages_) {
    content += (saved.next ? fmt::format("next {}", *saved.next) : "done") + words_text(saved.state) + "\n";
  }
  try {
    os::replace_file(file_, seal(std::move(content)), true);
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::io,
                fmt::format("cannot save the checkpoint {}: {}", file_.string(), error.code().message()));
  }
  since_save_ = {};
}

void Journal::remove() {
  std::error_code error;
  std::filesystem::remove(file_, error);
  if (error) {
    throw Error(ErrorKind::io,
                fmt::format("cannot remove the checkpoint {}: {}", file_.string(), error.message()));
  }
  job_.clear();
  stages_.clear();
}

Checkpoint::Checkpoint(const std::filesystem::path& file, double seconds_between_saves, Output output)
    : journal_(std::make_unique<Journal>(file, seconds_between_saves, std::move(output))) {}

Checkpoint::~Checkpoint() = default;

void Checkpoint::remove() { journal_->remove(); }

}  // namespace gpuprimes

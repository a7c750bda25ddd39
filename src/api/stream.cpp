#include "gpuprimes/stream.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "gpuprimes/engine.hpp"
#include "gpuprimes/error.hpp"

#include "math/arithmetic/roots.hpp"
#include "os/machine.hpp"
#include "questions/short_lists.hpp"
#include "runtime/session.hpp"
#include "sieve/host/prime_walk.hpp"

namespace gpuprimes {

namespace {

/// Asks an Engine for ever longer lists.
class PlannedBlocks {
 public:
  /// The first block covers about `first_numbers`, if those hold more than a few primes.
  PlannedBlocks(Range range, Options options, std::uint64_t first_numbers = 0)
      : range_(range),
        next_(range.first),
        block_size_(std::clamp(first_numbers / kUsualGap, kFirstBlock, kLargestBlock)),
        on_progress_(std::move(options.on_progress)),
        engine_(for_blocks(std::move(options))) {}

  /// Empty at the end. Valid until the next call.
  std::span<const std::uint64_t> next_block() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    if (finished_) return {};
    if (!report()) throw Error(ErrorKind::cancelled, "the stream was cancelled");
    fill_block();
    finished_ = (!failure_ && block_.size() < block_size_) || block_.back() == range_.last;
    if (!finished_) next_ = block_.back() + 1;
    // Blocks grow fast until their set-up no longer counts, and then slowly, since the loop may stop.
    const std::uint64_t ample = std::max(square_root(next_) / kUsualGap, kAmpleBlock);
    block_size_ = std::min(std::clamp(ample, 2 * block_size_, 8 * block_size_), kLargestBlock);
    return block_;
  }

 private:
  // A short loop costs little, and a long one soon has blocks that fill a GPU.
  static constexpr std::uint64_t kFirstBlock = 256;
  static constexpr std::uint64_t kAmpleBlock = std::uint64_t{1} << 17;
  static constexpr std::uint64_t kLargestBlock = std::uint64_t{1} << 23;
  static constexpr std::uint64_t kUsualGap = 32;

  void fill_block() {
    block_.clear();
    os::reserve_in_huge_pages(block_, room_for_primes({next_, range_.last}, block_size_));
    try {
      engine_.list(
          {next_, range_.last},
          [this](std::span<const std::uint64_t> more) {
            block_.insert(block_.end(), more.begin(), more.end());
          },
          {}, block_size_);
    } catch (const Error& error) {
      if (block_.empty() || error.kind() == ErrorKind::cancelled) throw;
      failure_ = std::current_exception();
    }
  }

  Options for_blocks(Options options) {
    if (options.checkpoint != nullptr) {
      throw Error(ErrorKind::invalid_argument,
                  "a PrimeStream takes no checkpoint; start a new one after the last prime that was used");
    }
    options.on_progress = [this](const Progress& /*block*/) { return report(); };
    return options;
  }

  [[nodiscard]] bool report() const {
    return !on_progress_ || on_progress_({"", static_cast<double>(next_ - range_.first),
                                          static_cast<double>(range_.last - range_.first) + 1, "numbers"});
  }

  Range range_;
  std::uint64_t next_;
  std::uint64_t block_size_;
  bool finished_ = false;
  std::vector<std::uint64_t> block_;
  std::exception_ptr failure_;  ///< What cut the block short. It is thrown once the block has been read.
  std::function<bool(const Progress&)> on_progress_;
  Engine engine_;
};

}  // namespace

/// The reading thread finds the primes itself, for as long as nothing else could be much faster.
class PrimeBlocks {
 public:
  PrimeBlocks(Range range, Options&& options)
      : first_(range.first), options_(std::move(options)), walk_(range, true) {
    if (range.first > range.last || options_.on_progress || !Session::may_skip_planning(options_))
      planned_ = std::make_unique<PlannedBlocks>(range, std::move(options_));
  }

  /// Empty at the end. Valid until the next call.
  std::span<const std::uint64_t> next_block() {
    while (!planned_ && walk_.rest()) {
      if (walk_.is_about_to_sieve() && is_worth_an_engine(walk_.rest()->first)) {
        // Each block finds its sieving primes anew, so short ones would pay for that many times.
        const Range rest = *walk_.rest();
        planned_ = std::make_unique<PlannedBlocks>(rest, options_,
                                                   std::max(square_root(rest.first), rest.first - first_));
      } else if (const std::span<const std::uint64_t> block = walk_.next_block(); !block.empty()) {
        return block;
      }
    }
    return planned_ ? planned_->next_block() : std::span<const std::uint64_t>();
  }

 private:
  // High up, sieving takes far longer than reading the primes, so more threads or a GPU gain much. Low down,
  // copying them costs what a few threads gain.
  [[nodiscard]] bool is_worth_an_engine(std::uint64_t position) const {
    const std::uint64_t threads = options_.threads != 0 ? options_.threads : os::usable_cores();
    return position >> (threads == 1 ? 52U : 44U) != 0 || (threads >= 4 && (position - first_) >> 27U != 0);
  }

  std::uint64_t first_;
  Options options_;
  std::unique_ptr<PlannedBlocks> planned_;
  PrimeWalk walk_;
};

PrimeStream::PrimeStream(Range range, Options options)
    : blocks_(std::make_unique<PrimeBlocks>(range, std::move(options))) {}

PrimeStream::PrimeStream(std::uint64_t first, Options options)
    : PrimeStream(Range{first, kNoLimit}, std::move(options)) {}

PrimeStream::~PrimeStream() = default;
PrimeStream::PrimeStream(PrimeStream&& other) noexcept = default;
PrimeStream& PrimeStream::operator=(PrimeStream&& other) noexcept = default;

void PrimeStream::refill() {
  const std::span<const std::uint64_t> block = blocks_->next_block();
  next_ = block.data();
  end_ = next_ + block.size();
}

}  // namespace gpuprimes

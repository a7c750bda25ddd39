#include "runtime/pipeline.hpp"

#include <set>
#include <thread>

#include "runtime/chunk_board.hpp"

namespace gpuprimes {
namespace {

/// One thread for each lane, all ended and joined when this object is.
class Crew {
 public:
  Crew(ChunkBoard& board, std::span<Lane> lanes) : board_(board), lanes_(lanes) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() {
    board_.close();
    for (std::thread& thread : threads_) thread.join();
  }

  void start() {
    try {
      for (size_t lane = 0; lane < lanes_.size(); ++lane) threads_.emplace_back([this, lane] { work(lane); });
    } catch (const std::system_error& error) {
      throw Error(ErrorKind::device_failed,
                  std::string("cannot start a thread (") + error.what() + "); try fewer with --threads");
    }
  }

  /// Warns of failures that the others make up for, and throws any that they cannot.
  void review_failures(const PipelineHooks& hooks) {
    std::vector<Failure> failures;
    {
      const std::lock_guard lock(mutex_);
      failures.swap(new_failures_);
    }
    for (const Failure& failure : failures) {
      const bool is_news = lost_devices_.insert(lanes_[failure.lane].device).second;
      const auto is_lost = [&](const Lane& lane) { return lost_devices_.contains(lane.device); };
      if (!failure.survivable || std::all_of(lanes_.begin(), lanes_.end(), is_lost)) {
        if (hooks.before_failing) hooks.before_failing();
        std::rethrow_exception(failure.error);
      }
      if (hooks.warn && is_news) {
        hooks.warn(failure.message + "; its work goes to the others");
      }
    }
  }

 private:
  struct Failure {
    size_t lane;
    std::exception_ptr error;
    std::string message;
    bool survivable;
  };

  void work(size_t lane) {
    try {
      while (const std::optional<Range> chunk = board_.lease(lane)) compute(lane, *chunk);
    } catch (const WrongResult&) {
      record({lane, std::current_exception(), "", false});
    } catch (const Error& error) {
      record({lane, std::current_exception(), error.what(), error.kind() == ErrorKind::device_failed});
    } catch (...) {
      record({lane, std::current_exception(), "", false});
    }
  }

  void compute(size_t lane, Range chunk) {
    const PartSink sink{[&](Part part) { board_.submit(lane, std::move(part)); },
                        [&] { board_.check_lease(lane); }};
    try {
      lanes_[lane].worker->compute(chunk, sink);
    } catch (const ChunkWithdrawn&) {
      board_.release(lane);
    }
  }

  void record(Failure failure) {
    board_.retire(failure.lane);
    {
      const std::lock_guard lock(mutex_);
      new_failures_.push_back(std::move(failure));
    }
    board_.wake_consumer();
  }

  ChunkBoard& board_;
  std::span<Lane> lanes_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::vector<Failure> new_failures_;
  std::set<std::string> lost_devices_;
};

}  // namespace

void run_pipeline(Range range, std::span<Lane> lanes, const PipelineHooks& hooks) {
  ChunkBoard board(range, lanes);
  Crew crew(board, lanes);
  crew.start();
  Stopwatch since_tick;
  for (;;) {
    const std::optional<ChunkBoard::Delivery> delivery =
        board.next_part(hooks.tick_seconds - since_tick.seconds());
    if (delivery) {
      const bool wants_more = hooks.accept(delivery->part, lanes[delivery->lane].device);
      if (!wants_more || delivery->part.range.last == range.last) return;
    }
    crew.review_failures(hooks);
    if (since_tick.seconds() >= hooks.tick_seconds) {
      if (hooks.tick) hooks.tick();
      since_tick = {};
    }
  }
}

}  // namespace gpuprimes

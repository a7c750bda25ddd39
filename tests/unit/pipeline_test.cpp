// The seam, with fake workers.
#include "runtime/pipeline.hpp"

#include <atomic>
#include <cstdlib>
#include <iostream>
#include <latch>
#include <random>
#include <thread>
#include <utility>

#include <gtest/gtest.h>

#include "os/clock.hpp"
#include "runtime/brief_run.hpp"
#include "runtime/chunk_board.hpp"
#include "runtime/verified_worker.hpp"

namespace gpuprimes {
namespace {

using Compute = ComputeChunk;

// Lanes of one name are of one device.
Lane fake(const std::string& name, ChunkSizes sizes, Compute compute) {
  return {{DeviceId::Kind::opencl, std::hash<std::string>()(name)},
          name,
          std::make_shared<HostWorker>(always(sizes), std::move(compute))};
}

Lane verified(Lane primary, Witness& witness) {
  primary.worker = make_verified_worker(primary, witness, [](uint64_t /*position*/) { return kMax64; });
  return primary;
}

// Emits each position as a word, in parts of this many.
Compute echo(uint64_t part_size) {
  return [=](Range chunk, SinkOf<uint64_t> sink) {
    for_each_piece(chunk, part_size, [&](Range part) {
      std::vector<uint64_t> words(width(part));
      for (size_t i = 0; i < words.size(); ++i) words[i] = part.first + i;
      sink.emit({part, width(part), std::move(words)});
    });
  };
}

// Claims a mebibyte for each position, without using one.
Part bulky_part(uint64_t position) {
  static const std::vector<std::byte> bytes(kMiB);
  return {{position, position}, 1, {nullptr, bytes}};
}

// Runs the lanes, and checks that the parts cover the range in order.
void expect_whole(Range range, std::vector<Lane>& lanes, PipelineHooks hooks = {},
                  const std::function<void(const Part&, const std::string&)>& look = {}) {
  uint64_t next = range.first;
  hooks.accept = [&](const Part& part, const Lane& lane) {
    EXPECT_EQ(part.range.first, next);
    next = part.range.last + 1;
    if (look) look(part, lane.device_name);
    return true;
  };
  run_pipeline(range, lanes, hooks);
  EXPECT_EQ(next, range.last + 1);
}

TEST(Pipeline, OutputDoesNotDependOnChunksOrWorkers) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 60; ++round) {
    const uint64_t size = 1 + random() % 2000;
    const uint64_t first = round % 2 == 0 ? 0 : kMax64 - (size - 1);
    std::vector<Lane> lanes;
    for (uint64_t lane = random() % 6; lane < 6; ++lane) {
      lanes.push_back(
          fake(std::to_string(lane % 3), {1 + random() % 50, 1 + random() % 500}, echo(1 + random() % 40)));
    }
    uint64_t expected = first;
    expect_whole({first, first + (size - 1)}, lanes, {},
                 [&](const Part& part, const std::string& /*device*/) {
                   for (const uint64_t word : part.payload.as<uint64_t>().items) ASSERT_EQ(word, expected++);
                 });
  }
}

TEST(Pipeline, ASlowConsumerStallsTheWorkers) {
  std::atomic<uint64_t> made = 0;
  std::vector<Lane> lanes;
  lanes.reserve(3);
  for (int lane = 0; lane < 3; ++lane) {
    lanes.push_back(fake("device", {5, 50}, [&](Range chunk, const PartSink& sink) {
      for (uint64_t position = chunk.first; position <= chunk.last; ++position, ++made)
        sink.emit(bulky_part(position));
    }));
  }
  expect_whole({0, 199}, lanes, {}, [&](const Part& part, const std::string& /*device*/) {
    std::this_thread::sleep_for(std::chrono::microseconds(300));
    EXPECT_LE(made, part.range.last + 30);
  });
}

TEST(Pipeline, AFailedDeviceLeavesItsChunkToOthersThatAreBlocked) {
  std::atomic<bool> taken = false;
  std::vector<Lane> lanes;
  lanes.push_back(fake("good", {20, 20}, [&](Range chunk, const PartSink& sink) {
    while (!taken) std::this_thread::yield();
    for (uint64_t position = chunk.first; position <= chunk.last; ++position) sink.emit(bulky_part(position));
  }));
  lanes.push_back(fake("bad", {20, 20}, [&](Range chunk, const PartSink& sink) {
    taken = true;
    sink.emit(bulky_part(chunk.first));
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    throw Error(ErrorKind::device_failed, "bad broke");
  }));
  // Known to be fast, so that it is not simply overtaken.
  lanes.back().positions_per_second = 1e12;
  std::vector<std::string> warnings;
  PipelineHooks hooks;
  hooks.on_device_failure = [&](const DeviceLost& lost) { warnings.emplace_back(lost.what()); };
  expect_whole({0, 999}, lanes, hooks);
  EXPECT_EQ(warnings, std::vector<std::string>{"bad broke"});
}

TEST(Pipeline, TheLastFailureIsThrownAfterAChanceToSave) {
  std::vector<Lane> lanes;
  lanes.push_back(fake("bad", {}, [](Range /*chunk*/, const PartSink& /*sink*/) {
    throw Error(ErrorKind::device_failed, "broke");
  }));
  bool saved = false;
  PipelineHooks hooks;
  hooks.before_failing = [&] { saved = true; };
  EXPECT_THROW(run_pipeline({0, 9}, lanes, hooks), Error);
  EXPECT_TRUE(saved);
}

TEST(Pipeline, ADeviceDoesNotMakeUpForItsOwnFailure) {
  std::vector<Lane> lanes;
  lanes.push_back(fake("gpu", {}, [](Range /*chunk*/, const PartSink& /*sink*/) {
    throw Error(ErrorKind::device_failed, "broke");
  }));
  lanes.push_back(fake("gpu", {1, 1}, echo(1)));
  PipelineHooks hooks;
  hooks.accept = [](const Part& /*part*/, const Lane& /*lane*/) { return true; };
  EXPECT_THROW(run_pipeline({0, kMax64}, lanes, hooks), Error);
}

TEST(Pipeline, AStalledDeviceIsOvertaken) {
  std::vector<Lane> lanes;
  lanes.push_back(fake("stalled", {10, 10}, [](Range /*chunk*/, const PartSink& sink) {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) sink.check_stop();
  }));
  lanes.push_back(fake("fast", {10, 10}, echo(10)));
  expect_whole({0, 9999}, lanes, {},
               [](const Part& /*part*/, const std::string& device) { EXPECT_EQ(device, "fast"); });
}

TEST(Pipeline, APartOutsideItsChunkIsRefused) {
  std::vector<Lane> lanes;
  lanes.push_back(fake("confused", {},
                       [](Range chunk, const PartSink& sink) { sink.emit(bulky_part(chunk.first + 1)); }));
  EXPECT_THROW(run_pipeline({0, 9}, lanes, {}), WrongResult);
}

TEST(Pipeline, VerificationPassesOnNothingThatDiffers) {
  // A changed word, and a missing last word of a part.
  for (const bool truncate : {false, true}) {
    const Compute corrupt = [=](Range chunk, const PartSink& sink) {
      const auto damage = [&](const Part& part) {
        std::vector<uint64_t> words(part.payload.as<uint64_t>().items.begin(),
                                    part.payload.as<uint64_t>().items.end());
        if (part.range.first == 50 && truncate) words.pop_back();
        if (part.range.first == 50 && !truncate) words[3] ^= 1U;
        SinkOf<uint64_t>(sink).emit({part.range, part.found, words});
      };
      echo(10)(chunk, {damage, sink.check_stop});
    };
    Witness witness(fake("right", {}, echo(7)));
    std::vector<Lane> lanes{verified(fake("left", {100, 100}, corrupt), witness)};
    PipelineHooks hooks;
    hooks.accept = [](const Part& part, const Lane& /*lane*/) {
      EXPECT_LT(part.range.last, 50U);
      return true;
    };
    try {
      run_pipeline({0, 99}, lanes, hooks);
      ADD_FAILURE() << "the mismatch went unnoticed";
    } catch (const WrongResult& error) {
      EXPECT_NE(std::string(error.what()).find("0..99: left and a second route on right"), std::string::npos);
    }
  }
}

TEST(Pipeline, AChunkLeftUnansweredIsAFault) {
  const Compute lazy = [](Range chunk, const PartSink& sink) {
    echo(3)({chunk.first, chunk.last - 1}, sink);
  };
  std::vector<Lane> lanes{fake("lazy", {10, 10}, lazy)};
  PipelineHooks hooks;
  hooks.accept = [](const Part& /*part*/, const Lane& /*lane*/) { return true; };
  EXPECT_THROW(run_pipeline({0, 99}, lanes, hooks), WrongResult);
}

TEST(Pipeline, VerificationBlamesTheDeviceThatFailed) {
  const Lane good = fake("good", {}, echo(10));
  const Lane bad =
      fake("bad", {}, [](Range /*chunk*/, const PartSink& /*sink*/) { throw device_failure("broke"); });
  for (const bool witness_fails : {false, true}) {
    Witness witness(witness_fails ? bad : good);
    std::vector<Lane> lanes{verified(witness_fails ? good : bad, witness)};
    try {
      run_pipeline({0, 9}, lanes, {});
      ADD_FAILURE() << "the failure went unnoticed";
    } catch (const DeviceLost& lost) {
      EXPECT_TRUE(lost.device == bad.device);
    }
  }
}

// Each fake sleeps as long as an H100 needs for its chunk. GPUPRIMES_FAKE_GPUS sets how many, and the
// share of their time that they work is printed. What is asserted does not depend on this machine's speed.
TEST(Pipeline, FeedsManyGpus) {
  constexpr double kNumbersPerSecond = 1.3e13;
  constexpr uint64_t kSmallestChunk = 53'000'000'000;
  const char* wanted = std::getenv("GPUPRIMES_FAKE_GPUS");
  const uint64_t gpus = wanted != nullptr ? std::stoull(wanted) : 100;
  const double ideal_seconds = wanted != nullptr ? 10 : 0.3;
  std::latch started(static_cast<std::ptrdiff_t>(gpus));
  std::vector<Lane> lanes;
  for (uint64_t gpu = 0; gpu < gpus; ++gpu) {
    lanes.push_back(fake(std::to_string(gpu), {kSmallestChunk, kMax64},
                         [&, is_first = true](Range chunk, const PartSink& sink) mutable {
                           // None goes on until all have a chunk at once.
                           if (std::exchange(is_first, false)) started.arrive_and_wait();
                           std::this_thread::sleep_for(std::chrono::duration<double>(
                               static_cast<double>(width(chunk)) / kNumbersPerSecond));
                           sink.emit({chunk, 0, {}});
                         }));
  }
  const Range range{0, saturating_cast(kNumbersPerSecond * ideal_seconds * static_cast<double>(gpus))};
  uint64_t chunks = 0;
  const Stopwatch stopwatch;
  expect_whole(range, lanes, {}, [&](const Part& /*part*/, const std::string& /*device*/) { ++chunks; });
  std::cout << gpus << " fake GPUs were busy " << 100 * ideal_seconds / stopwatch.seconds()
            << "% of the time\n";
  EXPECT_TRUE(started.try_wait());
  EXPECT_LT(chunks, width(range) / kSmallestChunk) << "chunks never grew";
}

TEST(Pipeline, ABriefRunDeliversInOrderUntilItIsToldToEnd) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 200; ++round) {
    const uint64_t size = 1 + random() % 200;
    const uint64_t first = round % 2 == 0 ? 0 : kMax64 - (size - 1);
    const uint64_t wanted = 1 + random() % (2 * size);
    Lane lane = fake("host", {1 + random() % 50}, echo(1 + random() % 20));
    uint64_t done = 0;
    PipelineHooks hooks;
    hooks.accept = [&](const Part& part, const Lane& /*lane*/) {
      EXPECT_LT(done, wanted);
      EXPECT_EQ(part.range.first, first + done);
      done += width(part.range);
      return done < wanted;
    };
    run_briefly({first, first + (size - 1)}, lane, hooks);
    EXPECT_GE(done, std::min(wanted, size));
    EXPECT_LE(done, size);
  }
}

TEST(Pipeline, ABriefRunThatGoesOnCanBeCancelledFromItsOwnThreadOnly) {
  Lane lane = fake("host", {}, [](Range /*chunk*/, const PartSink& sink) {
    std::thread(sink.check_stop).join();
    sink.check_stop();
  });
  PipelineHooks hooks;
  hooks.tick_seconds = 0;
  hooks.tick = [](double /*positions_under_way*/) { throw std::range_error("cancelled"); };
  EXPECT_THROW(run_briefly({0, 9}, lane, hooks), std::range_error);
}

TEST(Pipeline, ABriefRunWithinAWithdrawnChunkPassesThatOn) {
  Lane lane = fake("host", {}, [](Range /*chunk*/, const PartSink& sink) { sink.check_stop(); });
  PipelineHooks hooks;
  hooks.tick_seconds = 0;
  hooks.tick = [](double /*positions_under_way*/) { throw ChunkWithdrawn{}; };
  EXPECT_THROW(run_briefly({0, 9}, lane, hooks), ChunkWithdrawn);
}

TEST(Pipeline, ABriefRunRefusesPartsThatDoNotCoverTheChunk) {
  PipelineHooks hooks;
  hooks.accept = [](const Part& /*part*/, const Lane& /*lane*/) { return true; };
  for (const Range answered : {Range{0, 8}, Range{1, 9}, Range{0, 10}}) {
    Lane lane = fake("host", {10}, [&](Range /*chunk*/, const PartSink& sink) {
      sink.emit({answered, 0, {}});
    });
    EXPECT_THROW(run_briefly({0, 9}, lane, hooks), WrongResult);
  }
}

}  // namespace
}  // namespace gpuprimes

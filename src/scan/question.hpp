// The questions about every match in a range. Each has a folder with its parameters, its items, its host and
// device code, and its consumer.
#pragma once

#include <concepts>
#include <variant>

#include "scan/gaps/gap_histogram.hpp"
#include "scan/gaps/gap_list.hpp"
#include "scan/listing/listing.hpp"
#include "scan/tally/tally.hpp"

namespace gpuprimes {

/// Both `reduce` functions emit parts that cover the starts that they are given. Those lie wholly below
/// kFirstDeviceNumber or wholly from there on, and a device gets only the latter.
template <typename Q>
concept ScanQuestion = requires(Q question, const Q asked, WordReader words, HostScan& matches,
                                typename Q::OnDevice device, Range starts, SinkOf<typename Q::Item> sink) {
  { question.scan } -> std::same_as<Scan&>;
  question.fields(words);
  { asked.demands() } -> std::same_as<Demands>;
  { asked.chunk_for_bytes(starts.first, kMiB) } -> std::same_as<uint64_t>;
  asked.reduce_on_host(matches, starts, sink);
  requires std::constructible_from<typename Q::OnDevice, const Q&, DeviceSieve&>;
  Q::OnDevice::kKernelFiles.begin();
  device.reduce(starts, sink);
};

template <ScanQuestion... Kinds>
using OneOf = std::variant<Kinds...>;

/// Other processes know a question by its place here.
using Question = OneOf<Tally, NumberList, TextList, GapHistogram, GapList>;

inline const Scan& scan_of(const Question& question) {
  return std::visit([](const auto& kind) -> const Scan& { return kind.scan; }, question);
}

inline Demands demands_of(const Question& question) {
  return std::visit([](const auto& kind) { return kind.demands(); }, question);
}

}  // namespace gpuprimes

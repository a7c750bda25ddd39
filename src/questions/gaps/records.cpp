// The gaps that are larger than all before them.
#include <cmath>

#include "questions/gaps/gaps.hpp"
#include "questions/gaps/routes.hpp"
#include "questions/scans.hpp"

namespace gpuprimes {
namespace {

struct Records {
  struct Record {
    Integer lower = 0;
    uint64_t size = 0;
    void fields(auto& words) { words(lower, size); }
  };

  RowProgress progress;
  std::vector<Record> records{};

  void fields(auto& words) {
    words(progress);
    words.rest(records);
  }
  [[nodiscard]] uint64_t largest() const { return records.empty() ? 0 : records.back().size; }
};

class RecordConsumer final : public ConsumerOf<Gap, Records> {
 public:
  using Deliver = std::function<void(const Records&)>;

  RecordConsumer(const Records& earlier, Frame frame, uint64_t limit, Deliver deliver)
      : frame_(std::move(frame)), limit_(limit), deliver_(std::move(deliver)) {
    state_ = earlier;
  }
  [[nodiscard]] const Records& records() const { return state_; }
  [[nodiscard]] std::optional<Quota> quota() const override { return Quota{state_.records.size(), limit_}; }

 private:
  bool take(const PartOf<Gap>& part) override {
    require_ascending(part);
    for (const Gap& gap : part.payload.items) {
      if (gap.upper - gap.lower > state_.largest() && state_.records.size() < limit_)
        state_.records.push_back({frame_.integer(gap.lower), gap.upper - gap.lower});
    }
    deliver_(state_);
    return state_.records.size() < limit_;
  }

  Frame frame_;
  uint64_t limit_;
  Deliver deliver_;
};

// The largest of n gaps is about ln(n) times the mean, and most of a range is searched with a smaller record.
uint64_t usual_record(const Scan& scan) {
  const double spacing = scan.selection.frame.spacing(scan.range.last);
  return saturating_cast(spacing * std::log(static_cast<double>(width(scan.range)) / spacing / 100 + 1));
}

// Each stretch is searched with the record of those before it.
Cost cost_of_records(const Session& session, const Matches& primes) {
  uint64_t record = 0;
  return cost_of_growing_stretches(session, primes.range, [&](const Scan& stretch) {
    return std::exchange(record, usual_record(stretch)) + 1;
  });
}

// Parts come in order, so the records of the histogram so far are the first of them all.
uint64_t records_by_histogram(Run& run, const Scan& scan, const Receiver<GapOf<Integer>>& receive) {
  size_t delivered = 0;
  const auto deliver = [&](const std::vector<GapCount>& histogram) {
    std::vector<GapOf<Integer>> fresh;
    for (const std::vector<Gap> records = records_of(histogram); delivered < records.size(); ++delivered)
      fresh.push_back({records[delivered].lower, records[delivered].upper});
    if (!fresh.empty()) receive(fresh);
  };
  GapHistogramConsumer consumer(deliver);
  ask(run, GapHistogram{scan}, consumer);
  deliver(consumer.finish(scan));
  return delivered;
}

}  // namespace

uint64_t find_record_gaps(Run& run, const Matches& primes, uint64_t limit,
                          const Receiver<GapOf<Integer>>& receive) {
  const IntegerRange& range = primes.range;
  if (limit == kNoLimit) require_searchable(run.session(), primes);
  const Scan in_words{{range.first.word(0), range.last.word(0)}};
  const bool by_histogram = run.decide("by-histogram", [&] {
    return limit == kNoLimit && range.last <= kMax64 &&
           is_best_scanned(run.session(), range, usual_record(in_words));
  });
  require_state(!by_histogram || range.last <= kMax64);
  if (by_histogram) return records_by_histogram(run, in_words, receive);

  size_t delivered = 0;
  const auto deliver = [&](const Records& state) {
    std::vector<GapOf<Integer>> gaps;
    for (; delivered < state.records.size(); ++delivered) {
      const Records::Record& record = state.records[delivered];
      gaps.push_back({record.lower, record.lower + record.size});
      run.rely_on_primes_to(record.lower + record.size);
    }
    if (!gaps.empty()) receive(gaps);
  };
  if (limit == kNoLimit) expect_work(run.session(), cost_of_records(run.session(), primes));
  Records found{{.next = range.first}};
  run.repeat("stretches", found, [&](Records& state) {
    deliver(state);
    if (state.progress.finished || state.records.size() >= limit) return false;
    const Integer first = state.progress.next;
    const Scan scan = find_stretch(run, first, primes, grown_stretch(first - range.first));
    RecordConsumer consumer(state, scan.selection.frame, limit, deliver);
    const ProgressTracker::Scope scope = enter_piece(run, numbers_of(scan), range);
    ask_stretch(run, scan, state.largest() + 1, consumer);
    state = consumer.records();
    pass_stretch(state.progress, scan, range);
    return true;
  });
  if (found.records.size() < limit) run.rely_on_primes_to(range.last);
  return found.records.size();
}

}  // namespace gpuprimes

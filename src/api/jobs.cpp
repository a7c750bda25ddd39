#include "api/jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpuprimes/engine.hpp"

#include "scan/tally.h"

namespace gpuprimes {

std::string job_text(std::string_view question, Numbers128 range, const std::vector<Pattern>& patterns,
                     u128 modulus, u128 residue) {
  require_argument(range.first <= range.last,
                   fmt::format("the range starts at {}, above its end {}; give the smaller number first",
                               range.first, range.last));
  std::string text = fmt::format("{} {}..{}", question, range.first, range.last);
  if (patterns.front().size() > 1) {
    for (const Pattern& pattern : patterns) text += fmt::format(" pattern {}", fmt::join(pattern, ","));
  }
  if (modulus != 1) text += fmt::format(" residue {} mod {}", residue, modulus);
  return text;
}

std::string limit_text(uint64_t limit) { return limit == kNoLimit ? "" : fmt::format(" limit {}", limit); }

void refuse_gourdon(const Session& session) {
  require_argument(
      session.options().algorithm != Algorithm::gourdon,
      "Gourdon's algorithm finds no primes, so it only counts and sums single ones, and serves nth; "
      "use another algorithm");
}

void check_table(const Table& table, size_t members, bool in_one_class) {
  require_argument(!table.sums || members == 1, "sums are of single primes, not of tuplets or patterns");
  require_argument(!table.sums || table.modulus == 0,
                   "sums are not split by residue class; name one class with a residue");
  require_argument(table.modulus == 0 || !in_one_class,
                   "ask for one residue class or for a table of all, not both");
  require_argument(
      table.modulus <= MOST_CLASSES,
      fmt::format(
          "a table of residue classes needs a modulus of at most {}; with a residue any modulus works",
          MOST_CLASSES));
}

void answer_by_scan(Session& session, const std::string& job, const std::function<uint64_t(Run&)>& work) {
  refuse_gourdon(session);
  Run run(session, job);
  run.answer([&] { return work(run); });
}

}  // namespace gpuprimes

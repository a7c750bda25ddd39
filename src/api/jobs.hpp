// What Engine and WideEngine share in setting a question up.
#pragma once

#include "math/selection.hpp"
#include "runtime/run.hpp"

namespace gpuprimes {

/// The numbers first..last.
struct Numbers128 {
  u128 first = 0;
  u128 last = 0;
};

/// Refuses a range that ends before it starts. Checkpoints store this text, so its wording never changes.
std::string job_text(std::string_view question, Numbers128 range,
                     const std::vector<Pattern>& patterns = {{0}}, u128 modulus = 1, u128 residue = 0);
/// The end of such a text.
std::string limit_text(uint64_t limit);

void refuse_gourdon(const Session& session);
/// Refuses a table that makes no sense for such matches.
void check_table(const Table& table, size_t members, bool in_one_class);

/// For a question that needs the matches themselves. `work` returns how many results it found.
void answer_by_scan(Session& session, const std::string& job, const std::function<uint64_t(Run&)>& work);

}  // namespace gpuprimes

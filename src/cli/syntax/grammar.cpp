#include "cli/syntax/grammar.hpp"

#include <stdexcept>
#include <string>

#include "cli/commands/commands.hpp"

namespace gpuprimes::cli {
namespace {

constexpr unsigned kList = 1U << 0;
constexpr unsigned kCount = 1U << 1;
constexpr unsigned kSum = 1U << 2;
constexpr unsigned kGaps = 1U << 3;
constexpr unsigned kNth = 1U << 4;
constexpr unsigned kNext = 1U << 5;
constexpr unsigned kPrev = 1U << 6;
constexpr unsigned kIsPrime = 1U << 7;
constexpr unsigned kFactor = 1U << 8;
constexpr unsigned kBench = 1U << 9;
constexpr unsigned kTune = 1U << 10;
constexpr unsigned kSelftest = 1U << 11;
constexpr unsigned kInfo = 1U << 12;

constexpr unsigned kRanges = kList | kCount | kSum | kGaps;
constexpr unsigned kBatches = kIsPrime | kFactor;
constexpr unsigned kQuestions = kRanges | kNth | kNext | kPrev | kBatches;
constexpr unsigned kOnDevices = kQuestions | kBench | kTune | kSelftest;
constexpr unsigned kAll = kOnDevices | kInfo;

constexpr CommandSpec kCommands[] = {
    {kList, "list", "RANGE", "one prime a line, ascending",
     "--n 500000 --device gpu\tthe primes up to 500000, on the GPU\n"
     "list --from 1e18 --limit 10\tthe first ten primes from 10^18\n"
     "list 1e9 --format npy -o primes.npy\tan array for NumPy",
     list_command},
    {kCount, "count", "RANGE", "the number of primes",
     "count 1e12\thow many primes there are up to 10^12\n"
     "count 1e15 --dist 1e9 --tuplets 2\tthe twin primes in a window\n"
     "count 1e9 --mod 4 --every 1e8\tthe race of 4k+1 against 4k+3",
     count_command},
    {kSum, "sum", "RANGE", "the exact sum of the primes", "sum 2e6\tthe sum of the primes up to two million",
     sum_command},
    {kGaps, "gaps", "RANGE", "record gaps, as lines GAP LOWER UPPER",
     "gaps 1e9 --min 250\tevery gap of at least 250", gaps_command},
    {kNth, "nth", "N", "the Nth prime; 1 gives 2", "nth 1e9\tthe billionth prime", nth_command},
    {kNext, "next", "X", "the nearest prime above X", "next 2^32\tthe first prime beyond 32 bits",
     next_command},
    {kPrev, "prev", "X", "the nearest prime below X", "prev 2^64-1\tthe last 64-bit prime", prev_command},
    {kIsPrime, "is-prime", "[N...]", "test the numbers given, or those on standard input",
     "is-prime --filter --input numbers.txt\tthe primes among a file's numbers", is_prime_command},
    {kFactor, "factor", "[N...]", "factor the numbers given, or those on standard input",
     "factor 2^32+1\tthe factors of the fifth Fermat number", factor_command},
    {kBench, "bench", "[NAME...] [RANGE]", "time named workloads, or counting a range, and check the answers",
     "bench --device gpu,host --format csv\tcompare two devices", bench_command},
    {kTune, "tune", "", "find and save a device's fastest sieve parameters",
     "tune --device gpu\ttune the GPU", tune_command},
    {kSelftest, "selftest", "", "check each device against the host engine", "selftest\tcheck every device",
     selftest_command},
    {kInfo, "--info", "", "the OpenCL platforms and devices", "--info\tthe devices on this machine",
     info_command},
};

constexpr std::string_view kWhich = "Which primes";
constexpr std::string_view kInput = "Testing and factoring";
constexpr std::string_view kHow = "Where and how";
constexpr std::string_view kOutput = "Output";
constexpr std::string_view kTiming = "Benchmarks";
constexpr std::string_view kAbout = "About the program";

constexpr OptionSpec kOptions[] = {
    {kWhich, "--n", "N", kList, "list the primes up to N; needs no command"},
    {kWhich, "--from", "A", kList, "start at A, with --n or --limit"},
    {kWhich, "--dist", "D", kRanges | kBench, "end the range at FIRST + D"},
    {kWhich, "--limit", "N", kList, "stop after N results"},
    {kWhich, "--tuplets", "K", kList | kCount, "twins (2) up to sextuplets (6), wholly inside the range",
     "2 3 4 5 6"},
    {kWhich, "--pattern", "OFFSETS", kList | kCount,
     "groups of primes at ascending offsets from 0, such as 0,4"},
    {kWhich, "--mod", "M", kList | kCount | kSum, "the modulus for --residue; alone, count each class"},
    {kWhich, "--residue", "R", kList | kCount | kSum, "only primes that leave R when divided by M"},
    {kWhich, "--every", "STEP", kCount | kSum, "a running total at each multiple of STEP"},
    {kWhich, "--min", "G", kGaps, "every gap of at least G, instead of the records"},
    {kWhich, "--histogram", "", kGaps, "lines GAP COUNT FIRST_LOWER, instead of the records"},
    {kWhich, "--after", "X", kNth, "the Nth prime above X"},
    {kInput, "--input", "FILE", kBatches, "read the numbers from FILE, which is text or a NumPy array"},
    {kInput, "--input-format", "F", kBatches, "text (the default), or u64 for raw little-endian words",
     "text u64"},
    {kInput, "--column", "C", kBatches, "read only this column: a header's name, a number from 1, or all"},
    {kInput, "--exponents", "", kFactor, "print 2^3 for 2 2 2; so does -h when numbers follow"},
    {kInput, "--filter", "", kIsPrime, "print only the primes"},
    {kInput, "--check", "", kIsPrime, "print nothing; exit 1 unless there is a number and all are prime"},
    {kHow, "--device", "D", kOnDevices,
     "auto, gpu, cpu, host, all, an index from --info, part of a name, or a comma list",
     "auto gpu cpu host all"},
    {kHow, "--algorithm", "A", kQuestions | kBench,
     "auto, trial, sieve, test, or gourdon for plain count and nth", "auto trial sieve test gourdon"},
    {kHow, "--threads", "T", kOnDevices, "host threads"},
    {kHow, "--local-size", "L", kQuestions | kBench | kSelftest, "work-items in a group"},
    {kHow, "--groups", "G", kQuestions | kBench | kSelftest, "groups in a launch"},
    {kHow, "--local-memory", "SIZE", kOnDevices, "a cap on a group's local memory, such as 48K"},
    {kHow, "--max-memory", "SIZE", kOnDevices, "a cap on device memory, such as 512M"},
    {kHow, "--verify", "", kQuestions | kBench, "compute everything twice, by different routes, and compare"},
    {kHow, "--checkpoint", "FILE", kRanges | kNth, "save progress in FILE, and resume from it"},
    {kHow, "--checkpoint-every", "SECONDS", kRanges | kNth, "the time between saves; 3 by default"},
    {kOutput, "--output", "FILE", kAll, "write FILE.partial, and rename it to FILE on success", "", "-o"},
    {kOutput, "--format", "F", kAll, "text, csv or json; for list also u64, npy or bfile",
     "text csv json u64 npy bfile"},
    {kOutput, "--report", "FILE", kAll, "write the run's JSON object, without its rows, to FILE"},
    {kOutput, "--quiet", "", kAll, "no summary and no progress", "", "-q"},
    {kOutput, "--time", "", kQuestions, "show where the time went, and the device memory used"},
    {kTiming, "--list", "", kBench, "show the named workloads"},
    {kTiming, "--repeats", "N", kBench, "timed runs of each workload; 3 by default"},
    {kTiming, "--warmup", "N", kBench, "untimed runs before those; 1 by default"},
    {kAbout, "--help", "", kAll, "show this help, or after a command the help for it", "", "-h"},
    {kAbout, "--version", "", kAll, "show the version"},
    {kAbout, "--generate", "WHAT", 0, "print the man page, or completions: man, bash or zsh", "man bash zsh"},
};

}  // namespace

std::span<const CommandSpec> commands() { return kCommands; }

std::span<const OptionSpec> options() { return kOptions; }

const CommandSpec* find_command(std::string_view name) {
  for (const CommandSpec& command : kCommands) {
    if (command.name == name) return &command;
  }
  return nullptr;
}

const OptionSpec& option_named(std::string_view name) {
  for (const OptionSpec& option : kOptions) {
    if (option.name == name) return option;
  }
  throw std::logic_error("no option is named " + std::string(name));
}

std::vector<std::string_view> command_names(const OptionSpec* taking) {
  std::vector<std::string_view> names;
  for (const CommandSpec& command : kCommands) {
    if (taking == nullptr || taking->applies_to(command)) names.push_back(command.name);
  }
  return names;
}

}  // namespace gpuprimes::cli

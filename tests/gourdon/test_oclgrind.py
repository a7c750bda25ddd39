"""Gourdon's kernels in a simulator that reports races and stray accesses, which a CPU driver hides."""
import os

from harness import ProcessTest, gpuprimes


class Oclgrind(ProcessTest):
    def test_finds_nothing_in_a_count(self) -> None:
        self.need("oclgrind")
        log = self.folder / "findings"
        # At this size and shape, D takes several launches of several segments, and stages its steps more than once.
        count = gpuprimes("count 1e9 --algorithm gourdon --device gpu --local-size 32 --local-memory 2K --groups 9")
        result = self.execute(["oclgrind", "--data-races", "--check-api", "--log", log, *count],
                              XDG_CACHE_HOME=os.devnull)
        self.expect_answer(result, "50847534\n")
        self.assertIn("Oclgrind", result.stderr)
        self.assertEqual(log.read_text()[:2000], "")

    def test_finds_nothing_with_classes(self) -> None:
        self.need("oclgrind")
        log = self.folder / "findings"
        job = "count 3e7 --mod 12"
        weighed = gpuprimes(f"{job} --algorithm gourdon --device gpu --local-size 16 --local-memory 1K --groups 5")
        result = self.execute(["oclgrind", "--data-races", "--check-api", "--log", log, *weighed],
                              XDG_CACHE_HOME=os.devnull)
        self.expect_answer(result, self.output_of(gpuprimes(f"{job} --algorithm sieve --device host")))
        self.assertEqual(log.read_text()[:2000], "")

"""`tune` keeps to its limits, and later runs use what it saved."""

import json
from pathlib import Path

from harness import DEVICE, ProcessTest, gpuprimes


class Tuning(ProcessTest):
    def test_the_profile_keeps_to_the_local_memory_given(self):
        self.changes["XDG_CACHE_HOME"] = self.folder / "cache"
        self.expect_refusal(self.execute(gpuprimes(f"tune --device {DEVICE} --local-memory 100")), 2, "at least 1K")
        tuned = self.output_of(gpuprimes(f"tune --device {DEVICE} --local-memory 4K --format json"))
        (row,) = json.loads(tuned)["rows"]
        self.assertGreater(row["candidates"], row["rejected"])
        self.assertLessEqual(row["tuned_seconds"], row["default_seconds"])
        profile = dict(line.split(maxsplit=1) for line in Path(row["profile"]).read_text().splitlines())
        self.assertLess(int(profile["segment_rows"]) * 128, 4096)

        later = self.execute(gpuprimes(f"count 1e8 --algorithm sieve --device {DEVICE} -q"))
        self.expect_answer(later, "5761455\n")
        self.assertEqual(later.stderr, "")

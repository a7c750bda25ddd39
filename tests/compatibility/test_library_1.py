"""Programs built for libgpuprimes.so.1 of release 1.0 still link, run and compile."""

from pathlib import Path

from harness import BUILD, ProcessTest

HERE = Path(__file__).parent


class Library(ProcessTest):
    def test_an_old_binary_runs_and_no_type_has_changed(self):
        released, current = (
            self.output_of([BUILD / "tests" / "compatibility" / f"client_{headers}"])
            for headers in ("released", "current")
        )
        self.assertIn("Options ", released)
        self.assertEqual(released, current)

    def test_every_symbol_is_still_exported(self):
        symbols = self.output_of(["nm", "--dynamic", "--defined-only", BUILD / "src" / "libgpuprimes.so.1"])
        released = set((HERE / "symbols-1.0.txt").read_text().split())
        self.assertIn("gpuprimes_count", released)
        self.assertEqual(released - set(symbols.split()), set())

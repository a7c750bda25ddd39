"""Running the program under fault_layer.cpp, which describes the faults."""
from typing import Optional

from harness import BUILD, Changes, ProcessTest, Result, Word, gpuprimes

ALWAYS = 10**9
TWO_DEVICES: Changes = {"POCL_DEVICES": "pthread pthread"}


class FaultTest(ProcessTest):
    def under_layer(self, arguments: str, fault: str, **changes: Optional[Word]) -> Result:
        # Only the pose layer knows real cards.
        layers = ["libpose_layer.so"] * (changes.get("POSE") == "h100") + ["libfault_layer.so"]
        paths = ":".join(str(BUILD / layer) for layer in layers)
        return self.execute(gpuprimes(arguments), OPENCL_LAYERS=paths, FAULT=fault, **changes)

    def logged(self, arguments: str, fault: str, at: int, times: int, bit: int) -> tuple[Result, list[str]]:
        log = self.folder / f"faults-{at}"
        log.write_text("")
        result = self.under_layer(arguments, fault, FAULT_LOG=log, FAULT_AT=str(at), FAULT_TIMES=str(times),
                                  FAULT_BIT=str(bit), STEADY="1")
        return result, log.read_text().splitlines()

    def targets(self, arguments: str, fault: str, answer: str) -> list[str]:
        """The calls that the fault could strike once the caches are warm."""
        for _ in range(2):
            result, lines = self.logged(arguments, fault, 0, 0, 0)
            self.expect_answer(result, answer)
        self.assertTrue(lines, "the loader ignored the layer, or the job makes no such call")
        return [line.split()[1] for line in lines]

    def struck(self, arguments: str, fault: str, at: int = 0, times: int = 1, bit: int = 0) -> Result:
        result, lines = self.logged(arguments, fault, at, times, bit)
        self.assertTrue(any(line.startswith("struck") for line in lines), f"the fault never fired: {result}")
        return result

"""Building and running the project in consumer/, outside the checkout."""
import shutil
from pathlib import Path

from harness import DEVICE, ProcessTest, finish


class ConsumerTest(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.changes["GPUPRIMES_DEVICE"] = DEVICE
        shutil.copytree(Path(__file__).with_name("consumer"), self.folder / "consumer")

    def build_with_cmake(self, *options: str) -> None:
        self.output_of(["cmake", "-S", "consumer", "-B", "build", *options])
        self.expect_success(finish(self.start(["cmake", "--build", "build", "--parallel", "2"]), seconds=900))
        self.assertEqual(self.output_of([self.folder / "build" / "consumer"]), "41538\n")

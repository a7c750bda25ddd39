"""The manual's examples work as printed."""
import os
import re
from pathlib import Path
from typing import NamedTuple

from harness import BUILD, PROGRAM, ROOT, ProcessTest, Word


class Block(NamedTuple):
    language: str
    text: str


def blocks_of(page: Path) -> list[Block]:
    return [Block(*match) for match in re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)]


def steps_of(transcript: str) -> list[tuple[str, str]]:
    """Each command with its output. A command goes on after a backslash, and on lines that start with "> "."""
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE)
    return [(command.replace("\n> ", "\n"), output) for command, output in steps]


class ShellExamples(ProcessTest):
    """In a `console` block, "$ " starts a command, and the lines after it are its whole standard output."""

    def replay(self, transcript: str) -> None:
        self.assertTrue(transcript.startswith("$ "), "a console block starts with a command")
        steps = steps_of(transcript)
        # One shell runs the block, so variables and $? carry over.
        script = "".join(f"{command}status_=$?; printf '\\0%d\\0' $status_; (exit $status_)\n" for command, _ in steps)
        result = self.execute(["bash", "-c", script], PATH=f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}")
        pieces = result.stdout.split("\0")
        self.assertEqual(len(pieces), 2 * len(steps) + 1, result.stderr)
        for (command, expected), output, status in zip(steps, pieces[::2], pieces[1::2]):
            self.assertEqual(output, expected, f"$ {command}{result.stderr}")
            if not expected:
                self.assertIn(status, ("0", "1"), f"$ {command}{result.stderr}")

    def test_every_console_block(self) -> None:
        scratch = self.folder
        replayed = 0
        for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
            self.folder = scratch / page.name
            self.folder.mkdir()
            for block in blocks_of(page):
                if block.language == "console":
                    replayed += 1
                    with self.subTest(page=page.name, start=block.text.partition("\n")[0]):
                        self.replay(block.text)
        self.assertGreater(replayed, 0)


class LibraryExamples(ProcessTest):
    """Each program in docs/library.md is followed by a block with its output."""

    LIBRARY = BUILD / "src"

    def check_examples(self, language: str, tool: list[Word]) -> None:
        self.need(tool[0])
        blocks = blocks_of(ROOT / "docs" / "library.md")
        examples = [(code, output) for code, output in zip(blocks, blocks[1:]) if code.language == language]
        self.assertTrue(examples)
        for code, output in examples:
            source = self.folder / f"example.{language}"
            source.write_text(code.text)
            self.output_of([*tool, source, "-Wall", "-Wextra", "-pedantic", "-Werror", "-I", ROOT / "include",
                            "-L", self.LIBRARY, "-lgpuprimes", "-o", "example"])
            self.assertEqual(self.output_of([self.folder / "example"], LD_LIBRARY_PATH=self.LIBRARY), output.text)

    def test_cpp(self) -> None:
        self.check_examples("cpp", [os.environ.get("CXX", "c++"), "-std=c++20"])

    def test_c(self) -> None:
        self.check_examples("c", [os.environ.get("CC", "cc"), "-std=c99"])

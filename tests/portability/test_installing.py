"""scripts/run and scripts/test, on a PATH that holds only stand-ins for a system's tools."""

import os
import re
import shutil

from harness import ROOT, ProcessTest, Result

# Each notes its call. Only cmake counts as installed.
STAND_INS = {
    "dpkg-query": 'case $* in *" cmake") echo "ii ";; *) exit 1;; esac',
    "rpm": '[ "$3" = cmake ]',
    "pacman": '[ "$1" != --deptest ] || { [ "$2" = cmake ]; exit; }',
    "brew": '[ "$1" != --prefix ] || { echo "$PWD/homebrew"; exit; }',
    "sudo": 'exec "$@"',
    "cmake": '[ "$1" != --build ] || cp bin/program build/gpuprimes',
    "program": 'echo "ran $*"',
}
SYSTEMS = {
    "apt-get dpkg-query": ("apt-get install", "libcli11-dev", "libgtest-dev"),
    "dnf rpm": ("dnf install -y", "cli11-devel", "gtest-devel"),
    "pacman": ("pacman -S --needed --noconfirm", "opencl-clhpp", "gtest"),
    "brew": ("brew install", "opencl-clhpp-headers", "googletest"),
}


class Installing(ProcessTest):
    def run_script(self, script: str, tools: str, installs: bool = True) -> Result:
        for name in ("bin", "build", "homebrew/opt/cmake"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
            (self.folder / name).mkdir(parents=True)
        (self.folder / "calls").write_text("")
        for tool in ("bash", "cp", "dirname", "env", "getconf"):
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool))
        for tool in (*tools.split(), "sudo", "cmake", "ctest", "program"):
            ending = "" if installs or tool not in tools.split()[:1] else "exit 1"
            file = self.folder / "bin" / tool
            file.write_text(f'#!/bin/sh\necho "{tool} $*" >> calls\n{STAND_INS.get(tool, "")}\n{ending}\n')
            file.chmod(0o755)
        return self.execute(
            [ROOT / "scripts" / script, "7"], PATH=self.folder / "bin", GPUPRIMES_BUILD_DIR=self.folder / "build"
        )

    def calls(self, start: str) -> list[list[str]]:
        return [line.split() for line in (self.folder / "calls").read_text().splitlines() if line.startswith(start)]

    def test_each_system_gets_what_is_missing_by_its_own_names(self) -> None:
        for tools, (install, for_program, for_tests) in SYSTEMS.items():
            for script in ("run", "test"):
                with self.subTest(tools=tools, script=script):
                    self.expect_answer(self.run_script(script, tools), "ran 7\n" if script == "run" else "")
                    [words] = self.calls(install)
                    self.assertIn(for_program, words)
                    self.assertEqual(for_tests in words, script == "test")
                    self.assertFalse({"cmake", "-", "?"} & set(words))
                    self.assertEqual(bool(self.calls("sudo")), os.geteuid() != 0 and tools != "brew")

    def test_cmake_is_told_of_homebrews_hidden_headers(self) -> None:
        self.run_script("run", "brew")
        headers = self.folder.resolve() / "homebrew/opt/opencl-clhpp-headers/include"
        self.assertIn(f"-DOPENCL_CLHPP_INCLUDE_DIR={headers}", self.calls("cmake -S")[0])

    def test_a_failed_install_gives_the_command_and_goes_on(self) -> None:
        for tools, (_, for_program, _) in SYSTEMS.items():
            with self.subTest(tools):
                result = self.run_script("run", tools, installs=False)
                self.expect_answer(result, "ran 7\n")
                self.assertRegex(result.stderr, f"That failed.* {tools.split()[0]} .* {for_program}")

    def test_what_has_no_known_name_is_listed(self) -> None:
        self.assertRegex(self.run_script("run", "").stderr, "equivalents of: g.. cmake .* libfmt-dev")
        self.assertIn("equivalents of: oclgrind\n", self.run_script("test", "pacman").stderr)

    def test_every_package_has_a_row(self) -> None:
        lists = re.findall(r"_packages=\((.*?)\)", (ROOT / "scripts/common.sh").read_text(), re.DOTALL)
        rows = [line.split() for line in (ROOT / "scripts/package-names.txt").read_text().splitlines()]
        self.assertEqual([row[0] for row in rows if len(row) == 4], " ".join(lists).split())

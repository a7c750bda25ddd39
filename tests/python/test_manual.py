"""The examples of docs/python.md and of the docstrings work as printed, and the stub matches the extension."""

import ast
import doctest
import importlib.util
import re
import sys

from harness import ROOT, ProcessTest

import gpuprimes

PAGE = (ROOT / "docs" / "python.md").read_text()


def blocks_in(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)


class Manual(ProcessTest):
    def test_transcripts(self):
        for text in ("\n".join(blocks_in("pycon")), gpuprimes.__doc__):
            result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0))
            self.assertEqual((result.failed, result.attempted > 0), (0, True))

    def test_the_progress_bar(self):
        if not importlib.util.find_spec("tqdm"):
            self.need("a Python with tqdm")
        [script] = blocks_in("python")
        result = self.execute([sys.executable, "-Bc", script])
        self.expect_answer(result, "27412679\n")
        self.assertIn("100%", result.stderr.splitlines()[-1])

    def test_the_stub_names_what_the_extension_has(self):
        def compare(body, real):
            declared = {node.name: node for node in body if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
            names = {*declared, *(node.target.id for node in body if isinstance(node, ast.AnnAssign))}
            self.assertEqual(names - {"__init__"}, {name for name in vars(real) if name[0] != "_"} - {"Payload"})
            for name, node in declared.items():
                if isinstance(node, ast.ClassDef):
                    compare(node.body, getattr(real, name))

        compare(ast.parse((ROOT / "src/python/gpuprimes/_native.pyi").read_text()).body, gpuprimes._native)

"""scripts/compare measures, compares and draws."""
import csv
import os
import sys
from xml.etree import ElementTree

from harness import ROOT, ProcessTest, Result


class Compare(ProcessTest):
    def compare(self, arguments: str) -> Result:
        return self.execute([sys.executable, ROOT / "scripts" / "compare", *arguments.split()])

    def table(self) -> list[dict[str, str]]:
        with (self.folder / "speed.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    def chart_texts(self) -> list[str]:
        self.need("gnuplot")
        self.expect_success(self.compare("--chart speed.csv -o speed.svg"))
        texts = ElementTree.parse(self.folder / "speed.svg").findall(".//{*}text")
        return ["".join(text.itertext()).strip() for text in texts]

    def test_the_peers_agree_and_are_drawn(self) -> None:
        for peer in ("primesieve", "primecount", "factor"):
            self.need(peer)
        self.expect_success(self.compare("--quick --repeats 1 -o speed.csv"))
        rows = self.table()
        self.assertEqual({row["tool"] for row in rows}, {"gpuprimes", "primesieve", "primecount", "factor"})
        self.assertEqual([row["answer"] for row in rows if row["job"] == "sieve"], ["5761455"] * 2)
        self.assertLessEqual({row["title"] for row in rows}, set(self.chart_texts()))

    def test_a_wrong_answer_fails_and_odd_text_stays_text(self) -> None:
        peer = self.folder / "primesieve"
        peer.write_text('#!/bin/sh\nif [ "$1" = --version ]; then echo "=1+1"; else echo 7; fi\n')
        peer.chmod(0o755)
        self.changes["PATH"] = f"{self.folder}{os.pathsep}{os.environ['PATH']}"
        self.expect_refusal(self.compare("--quick --repeats 1 --jobs sieve -o speed.csv"), 1, "answers differ for: sieve")
        rows = self.table()
        self.assertEqual(rows[1]["version"], "'=1+1")

        rows[0]["title"] = "`echo x` @a_b^2 100%d \"<&>\" it's"
        with (self.folder / "speed.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        self.assertIn(rows[0]["title"].replace("'", "\u2019"), self.chart_texts())

    def test_bad_requests_are_refused(self) -> None:
        self.expect_refusal(self.compare("--quick --jobs seive"), 1, "no job 'seive'")
        (self.folder / "other.csv").write_text("a,b\n1,2\n")
        self.expect_refusal(self.compare("--chart other.csv -o speed.svg"), 1, "not a table")

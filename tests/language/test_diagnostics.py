"""Compiles each file in cases/, and compares the diagnostics with its comments.

`expect-error: TEXT` and `expect-note: TEXT` each ask for one message on their own line that contains TEXT.
Missing and unexpected messages both fail. A file that expects no error must compile.
"""

import re
import unittest
from pathlib import Path

from support import AethcTest

CASES = Path(__file__).resolve().with_name("cases")


def mismatches(source, output):
    found = re.findall(r"^(?:.+?:(\d+):\d+|aethc): (error|warning|note): (.*)", output, re.MULTILINE)
    problems = []
    for number, line in enumerate(source.splitlines(), 1):
        for severity, text in re.findall(r"expect-(\w+): (.*?)\s*(?=expect-|$)", line):
            matches = [message for message in found if message[:2] == (str(number), severity) and text in message[2]]
            if matches:
                found.remove(matches[0])
            else:
                problems.append(f"{number}: missing {severity}: {text}")
    return problems + [f"{number}: unexpected {severity}: {text}" for number, severity, text in found]


class DiagnosticsTest(AethcTest):
    def test_cases(self):
        paths = sorted(CASES.glob("*.aeth"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                source = path.read_text(encoding="utf-8")
                process = self.start(path, "-o", path.stem)
                problems = mismatches(source, process.communicate()[1])
                if problems:
                    self.fail("\n" + "\n".join(f"{path.name}:{problem}" for problem in problems))
                refused = "expect-error" in source
                self.assertEqual(process.returncode, int(refused))
                self.assertEqual(Path(path.stem, f"{path.stem}.h").exists(), not refused)

    def test_the_comparison_can_fail(self):
        output = "a.aeth:1:5: error: no such thing\n"
        self.assertEqual(mismatches("x // expect-error: such", output), [])
        self.assertEqual(mismatches("x", output), ["1: unexpected error: no such thing"])
        for source in "\nx // expect-error: such", "x // expect-note: such", "x // expect-error: other":
            self.assertEqual(len(mismatches(source, output)), 2)
        self.assertEqual(len(mismatches("x // expect-error: no  expect-error: such", output)), 1)


if __name__ == "__main__":
    unittest.main()

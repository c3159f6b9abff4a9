"""Includes run one way, as the table in docs/architecture.md says."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEARCHED = [ROOT, ROOT / "templates", ROOT / "runtime/include"]

# What each folder may include besides itself. A file belongs to the innermost of these that holds it.
MAY_INCLUDE = {
    "dsl": [],
    "gen/ir": ["dsl", "templates"],
    "gen/lower": ["dsl", "gen/ir"],
    "gen/passes": ["dsl", "gen/ir"],
    "gen/emit": ["dsl", "gen/ir", "gen/passes", "gen/embedded.h"],
    "gen/embedded.h": [],
    "gen": ["dsl", "gen/lower", "gen/passes", "gen/emit"],
    "gen/cli": ["dsl", "gen", "gen/embedded.h", "runtime/include", "runtime/include/aether"],
    "templates": ["runtime/include/aether"],
    "runtime/include/aether": ["runtime/include"],
    "runtime/include": ["runtime/include/aether"],
    "runtime": ["templates", "runtime/include", "runtime/include/aether"],
}


def layer_of(path: Path) -> str:
    return max((name for name in MAY_INCLUDE if path.is_relative_to(ROOT / name)), key=len, default="")


def strays(source: Path, text: str) -> list[str]:
    """The includes that `source` may not have. One in angle brackets that is not ours is the system's."""
    own, found = layer_of(source), []
    for bracket, name in re.findall(r'^\s*#\s*include\s*([<"])([^>"]+)', text, re.MULTILINE):
        folders = [source.parent, *SEARCHED] if bracket == '"' else SEARCHED
        header = next(((folder / name).resolve() for folder in folders if (folder / name).is_file()), None)
        if layer_of(header) not in [own, *MAY_INCLUDE[own]] if header else bracket == '"':
            found.append(f"{source.relative_to(ROOT)} includes {name}")
    return found


class LayersTest(unittest.TestCase):
    def test_the_tree(self) -> None:
        folders = "dsl", "gen", "templates", "runtime"
        sources = [path for folder in folders for path in (ROOT / folder).rglob("*.[ch]")]
        self.assertEqual({layer_of(source) for source in sources}, set(MAY_INCLUDE))
        self.assertEqual([stray for path in sources for stray in strays(path, path.read_text(encoding="utf-8"))], [])

    def test_a_stray_is_noticed(self) -> None:
        for source, header in (
            ("dsl/ast.c", '"gen/ir/ir.h"'),
            ("dsl/ast.c", '"nowhere.h"'),
            ("gen/emit/body.c", "<aether/module.h>"),
            ("gen/passes/simplify.c", '"gen/lower/lower.h"'),
            ("templates/lanes.h", '"../runtime/buffer.h"'),
            ("runtime/launch.c", '"../dsl/ast.h"'),
        ):
            self.assertEqual(len(strays(ROOT / source, f"#include <stdio.h>\n#  include {header}\n")), 1, header)


if __name__ == "__main__":
    unittest.main()

"""Whole messages with their carets, and source files as editors save them."""

import unittest
from pathlib import Path

from support import AethcTest

MODEL = """// Größe: 1 µm ± 2 %
import "part.aeth";
domain d { field x: real; }
kernel k(i: d) {
    /* two
       lines */
    assert(x[i] > 0);
    x[i] = twice(x[i]);
}
"""
PART = "fn twice(x: real) -> real {\n    return 2 * x;\n}\n"


class MessageTest(AethcTest):
    def says(self, source, *lines, options=()):
        Path("m.aeth").write_bytes(source.encode() if isinstance(source, str) else source)
        self.assertEqual(self.aethc("m.aeth", *options, status=1), ("", "\n".join(lines) + "\n"))

    def test_error_with_note(self):
        self.says(
            "domain d {\n    field force: real;\n}\nkernel k(i: d) {\n    force[i + 1] -= 1;\n}\n",
            "m.aeth:5:5: error: cannot write another sample's 'force'",
            "    force[i + 1] -= 1;",
            "    ^~~~~~~~~~~~",
            "m.aeth:2:11: note: make it a plane to add into it from any sample",
            "    field force: real;",
            "          ^~~~~",
        )

    def test_tabs_and_accents_keep_the_caret_in_place(self):
        self.says(
            "\tconst A =\t/* déjà */ nope;",
            "m.aeth:1:23: error: unknown name 'nope'",
            "\tconst A =\t/* déjà */ nope;",
            "\t         \t           ^~~~",
        )

    def test_bom_and_crlf_do_not_show(self):
        self.says(
            "\ufeffconst A = \u22121;\r\nconst B = 1\r\n",
            "m.aeth:1:11: error: this is a Unicode minus sign (U+2212); write '-' instead",
            "const A = \u22121;",
            "          ^",
            "m.aeth:2:12: error: expected ';'",
            "const B = 1",
            "           ^",
        )

    def test_other_encodings(self):
        self.says(
            "const A = 1;".encode("utf-16"),
            "aethc: error: cannot read 'm.aeth': it is UTF-16 or binary; save it as UTF-8",
        )
        Path("m.aeth").write_bytes("const é = 1;".encode("latin-1"))
        self.fails("m.aeth", saying="unexpected byte 0xE9; save the file as UTF-8", errors="replace")

    def test_colours_copied_from_a_terminal(self):
        self.fails(self.write("m.aeth", "\x1b[1mconst A = 1;"), saying="control character 0x1B")

    def test_an_error_in_an_import_names_that_file(self):
        self.write("lib/part.aeth", "\nconst A = B1;\n")
        self.says(
            'import "part.aeth";',
            "lib/part.aeth:2:11: error: unknown name 'B1'",
            "const A = B1;",
            "          ^~",
            options=["-I", "lib"],
        )

    def test_a_file_beside_the_importer_comes_before_the_search_path(self):
        self.write("lib/part.aeth", "not this one")
        self.write("src/part.aeth", PART)
        self.succeeds(self.write("src/m.aeth", MODEL), "-I", "lib")

    def test_bad_definitions(self):
        self.write("m.aeth", "const WIDTH: i32 = 1; param dt: real;")
        self.fails("m.aeth", "-D", "WITDH=2", saying="there is no const 'WITDH'; did you mean 'WIDTH'?")
        self.fails("m.aeth", "-D", "dt=2", saying="it is a param")
        self.fails("m.aeth", "-D", "WIDTH=2.5", saying="2.5 is not a whole number")
        self.fails("m.aeth", "-D", "WIDTH=2; const B = 3", saying="expected NAME=VALUE")

    def test_floods_and_long_lines_are_cut_short(self):
        self.write("m.aeth", "".join(f"const A{k} = unknown{k}; " for k in range(5000)))
        lines = self.aethc("m.aeth", status=1)[1].splitlines()
        self.assertEqual(lines[-1], "aethc: note: further messages are not shown")
        self.assertLess(len(lines), 200)
        self.assertLess(max(map(len, lines)), 300)


class SavedFormsTest(AethcTest):
    def generated(self, folder, save):
        Path(folder).mkdir()
        for name, text in ("m.aeth", MODEL), ("part.aeth", PART):
            Path(folder, name).write_bytes(save(text))
        self.succeeds(self.folder / folder / "m.aeth", "-o", folder)
        return [Path(folder, f"m.{extension}").read_bytes() for extension in ("h", "c", "cu")]

    def test_every_form_generates_the_same_bytes(self):
        plain = self.generated("plain", str.encode)
        for name, save in {
            "again elsewhere": str.encode,
            "bom": lambda text: text.encode("utf-8-sig"),
            "crlf": lambda text: text.replace("\n", "\r\n").encode(),
            "cr": lambda text: text.replace("\n", "\r").encode(),
            "tabs": lambda text: text.replace("    ", "\t").encode(),
            "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
            "latin-1 comments": lambda text: text.encode("latin-1"),
            "no last newline": lambda text: text.rstrip().encode(),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.generated(name, save), plain)


if __name__ == "__main__":
    unittest.main()

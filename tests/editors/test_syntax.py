"""Both syntax files, each in a real engine: Vim, and the TextMate engine of the editor babi."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

DSL = Path(__file__).resolve().parents[2] / "dsl"

# Under each line, a letter for each character's class: Keyword, Declaring word, Modifier, Type, Built-in, Function,
# Constant, Number, Operator, String, and # for a comment.
SAMPLE = """
import "astro.aeth"; // if 1
KKKKKK SSSSSSSSSSSS  #######
/* kernel k
###########
still */ const N = [1_000, 1., .5, 2.5e-3, 0xff, 0x1.8p3, x1];
######## DDDDD   O  NNNNN  NN  NN  NNNNNN  NNNN  NNNNNNN
param dt: real = -PI;
DDDDD     TTTT O OCC
domain hits unordered { field who: i64; index by_cell: who; }
DDDDDD      MMMMMMMMM   DDDDD      TTT  DDDDD
grid mesh(3) halo 1 periodic (x, z) { plane any: band[max(N, 2)] min_abs; }
DDDD      N  MMMM N MMMMMMMM          DDDDD      TTTT BBB    N   MMMMMMM
plane top: f32 max;
DDDDD      TTT MMM
fn exp(v: vec3) -> bool { return norm(v) ^ 2 <= 1 && !false; }
DD FFF    TTTT  OO TTTT   KKKKKK BBBB    O N OO N OO OCCCCC
term near(i: hits) { group(32) for j in 0..10 { append hits(who = j); } }
DDDD FFFF            KKKKK NN  KKK   KK NOONN   KKKKKK          O
kernel wall(c: ghosts(mesh)) { while true { if c.x { break; } else { continue; } } }
DDDDDD FFFF    BBBBBB          KKKKK CCCC   KK       KKKKK    KKKK   KKKKKKKK
for index in plane { let group = atomic * halo; var sum; sum += field / append; }
KKK       KK         DDD       O        O       DDD          OO       O
""".splitlines()[1:]


def built_ins():
    names = re.findall(r'^ *X\(\w+, +\w+, +"([a-z]\w*)"', (DSL / "operations.h").read_text(), re.MULTILINE)
    assert len(names) > 60
    return [*names, "grad", "jacobian", "random_uniform", "random_normal", "shape", "swap", "remove", "clear"]


class Highlighting:
    def test_the_sample(self):
        lines = SAMPLE[::2]
        for line, found, expected in zip(lines, self.classes(lines), SAMPLE[1::2], strict=True):
            self.assertEqual(found.rstrip(), expected, line)

    def test_every_built_in(self):
        names = built_ins()
        for name, found in zip(names, self.classes([f"{name}(x);" for name in names]), strict=True):
            self.assertEqual(found.rstrip(), "B" * len(name), name)


class Vim(Highlighting, unittest.TestCase):
    def classes(self, lines):
        letters = {"": " ", "Plane": " ", "Domain": " ", "Policy": "M", "Layout": "M", "Comment": "#"}
        commands = """
            set nocompatible runtimepath^=./vim
            syntax on
            edit model.aeth
            let Row = {y -> join(map(range(1, len(getline(y))), {_, x -> synIDattr(synID(y, x, 1), 'name')}), ',')}
            call writefile(map(range(1, line('$')), {_, y -> g:Row(y)}), 'groups')
            quit
        """
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(DSL / "editors/vim", Path(folder, "vim"))
            Path(folder, "model.aeth").write_text("\n".join(lines))
            Path(folder, "script").write_text(commands)
            subprocess.run(["vim", "-es", "-u", "NONE", "-i", "NONE", "-S", "script"], cwd=folder, check=True)
            rows = Path(folder, "groups").read_text().replace("aether", "").splitlines()
        return ["".join(letters.get(name, name[:1]) for name in row.split(",")) for row in rows]


class TextMate(Highlighting, unittest.TestCase):
    def classes(self, lines):
        from babi.highlight import Grammars, highlight_line

        letters = {
            "keyword.control": "K",
            "keyword.operator": "O",
            "storage.type": "D",
            "storage.modifier": "M",
            "support.type": "T",
            "support.function": "B",
            "entity.name.function": "F",
            "constant.language": "C",
            "constant.numeric": "N",
            "string": "S",
            "comment": "#",
        }
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(DSL / "editors/textmate/aether.tmLanguage.json", Path(folder, "source.aether.json"))
            compiler = Grammars(folder).compiler_for_file("model.aeth", lines[0])
        state = compiler.root_state
        for line in lines:
            state, regions = highlight_line(compiler, state, line + "\n", first_line=False)
            found = ""
            for region in regions:
                letter = next((letters[name] for name in letters if region.scope[-1].startswith(name)), " ")
                found += letter * (region.end - region.start)
            yield found[: len(line)]


if __name__ == "__main__":
    unittest.main()

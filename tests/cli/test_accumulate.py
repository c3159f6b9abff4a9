"""aethc run: globals, planes of every policy, and appended rows."""

import math
import unittest
from pathlib import Path

import numpy as np
from support import AethcTest

GLOBALS = """
field scale: real;
field turn: f32[2, 3];
plane total: real;
plane bins: i64[4];
domain d { field x: real; }
term add(i: d) { total += scale * x[i]; bins[mod(i, 4)] += 1; }
kernel twice() { turn *= 2; }
"""

WALK = """
domain bins { plane weight: f64 reproducible; }
plane spectrum: f64[100] reproducible;
domain walkers { field reached: f64; }
kernel walk(i: walkers) {
    var s = 1.0;
    for j in COUNTERS {
        s += s * READ;
        if j >= i { break; }
    }
    reached[i] = s;
}
"""

# name: (type, policy, NumPy type, what it does, its identity)
PLANES = {
    "compensated": ("f64", "compensated", "f8", np.add, 0),
    "reproducible": ("f64", "reproducible", "f8", np.add, 0),
    "single": ("f32", "reproducible", "f4", np.add, 0),
    "atomic": ("i32", "atomic", "i4", np.add, 0),
    "least": ("f64", "min", "f8", np.minimum, np.inf),
    "most": ("i64", "max", "i8", np.maximum, -(2**63)),
    "nearest": ("f32", "min_abs", "f4", lambda slot, x: np.copysign(np.minimum(abs(slot), abs(x)), slot), np.inf),
    "seen": ("bool", "any", "?", np.logical_or, False),
}
POLICIES = "\n".join(
    [
        "domain terms { field slot: i32; field x: i32; }",
        "domain slots {",
        *(f"plane {name}: {scalar} {policy};" for name, (scalar, policy, *_) in PLANES.items()),
        "}",
        *(f"plane all_{name}: {scalar} {policy};" for name, (scalar, policy, *_) in PLANES.items()),
        "term add(i: terms) {",
        *(
            f"accumulate({place}, {'x[i] != 0' if scalar == 'bool' else f'{scalar}(x[i])'});"
            for name, (scalar, *_) in PLANES.items()
            for place in (f"{name}[slot[i]]", f"all_{name}")
        ),
        "}",
    ]
)

ROWS = """
param limit: i64 = 1000;
domain d { field launches: i32; }
domain even { field who: i64; }
domain pairs { field both: i32[2]; }
term pick(i: d) {
    assert(i < limit);
    if mod(i, 2) == 0 { append even(who = i); }
}
term pick_two(i: d) {
    pick(i);
    for j in 0..i { append pairs(both = [i32(i), i32(j)]); }
}
kernel tick(i: d) { launches[i] += 1; }
"""


class Model(AethcTest):
    def line(self, words):
        return "run", "m.aeth", *words.split()

    def assert_saved(self, name, wanted, dtype):
        np.testing.assert_array_equal(np.load(f"{name}.npy"), np.array(wanted, dtype), name, strict=True)


class Globals(Model):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", GLOBALS)

    def test_files_have_no_count_axis(self):
        x, turn = [2.0**200, 1, -(2.0**200), 2.0**-30, 0.1], np.arange(6).reshape(2, 3)
        for name, values in {"x": x, "scale": 2, "turn": np.asfortranarray(turn), "total": 0.5}.items():
            np.save(f"{name}.npy", values)
        files = " ".join(f"--in {name}={name}.npy --out {name}={name}.npy" for name in ("scale", "turn", "total"))
        self.succeeds(*self.line(f"add twice --in x=x.npy {files} --out bins=bins.npy"))
        self.assert_saved("scale", 2, "f8")
        self.assert_saved("turn", 2 * turn, "f4")
        self.assert_saved("total", math.fsum([0.5, *x, *x]), "f8")
        self.assert_saved("bins", [2, 1, 1, 1], "i8")

    def test_print_and_time(self):
        out = self.succeeds(*self.line("add --size d=6 --steps 2 --print bins --print scale --time"))
        self.assertRegex(out, r"\A# bins\n4 4 2 2\n# scale\n0\ntime add \d+\n\Z")

    def test_mistakes(self):
        np.save("one.npy", np.zeros(1))
        np.save("bare.npy", 1.0)
        for line, message in {
            "--in total=one.npy": "has shape (1,), but 'total' needs shape ()\n",
            "--in turn=bare.npy": "has shape (), but 'turn' needs shape (2, 3)\n",
            "--in x=bare.npy": "has shape (), but 'x' needs shape (count,)\n",
            "--size total=2": "no domain named 'total'; the model has d\n",
            "--capacity total=2": "no domain named 'total'",
            "--print .total": "did you mean 'total'?",
        }.items():
            with self.subTest(line):
                self.fails(*self.line(f"add {line}"), saying=message)


class Policies(Model):
    def check(self, seeds):
        """Slot 3 gets no term. The fifth seed is the global's."""
        self.write("m.aeth", POLICIES)
        slots, terms = [0, 1, 2, 0, 1, 0], [5, -7, 0, -2, 9, 4]
        np.save("slot.npy", slots)
        np.save("x.npy", terms)
        options, wanted = "", {}
        for name, (_, _, dtype, combine, identity) in PLANES.items():
            values = np.array(seeds or [identity] * 5, dtype)
            for member, part in (name, values[:4]), (f"all_{name}", values[4]):
                np.save(f"{member}.npy", part)
                options += f" --out {member}={member}.npy" + f" --in {member}={member}.npy" * bool(seeds)
            for slot, term in zip(slots, terms, strict=True):
                values[[slot, 4]] = combine(values[[slot, 4]], term)
            wanted[name] = values
        self.succeeds(*self.line("add --size slots=4 --in slot=slot.npy --in x=x.npy" + options))
        for name, values in wanted.items():
            self.assert_saved(name, values[:4], values.dtype)
            self.assert_saved(f"all_{name}", values[4], values.dtype)

    def test_planes_start_cleared(self):
        self.check(None)

    def test_planes_are_seeded(self):
        self.check([-3, 20, 0, -1, -11])


class Rows(Model):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", ROWS)

    def test_rows_follow_the_input_and_may_fill_the_capacity(self):
        np.save("who.npy", [77])
        self.succeeds(*self.line("pick --size d=5 --steps 2 --in who=who.npy --capacity even=7 --out who=who.npy"))
        self.assert_saved("who", [77, 0, 2, 4, 0, 2, 4], "i8")

    def test_an_overflow_names_the_capacities_and_keeps_what_fits(self):
        line = "pick_two --size d=4 --out who=who.npy --out both=both.npy"
        pairs = [[i, j] for i in range(4) for j in range(i)]
        _, err = self.aethc(*self.line(f"{line} --capacity pairs=4"), status=1)
        self.assertTrue(err.endswith("give it --capacity even=2 --capacity pairs=6\n"), err)
        self.assert_saved("who", [], "i8")
        self.assert_saved("both", pairs[:4], "i4")

        self.succeeds(*self.line(f"{line} {err.rpartition('give it')[2]}"))
        self.assert_saved("who", [0, 2], "i8")
        self.assert_saved("both", pairs, "i4")

    def test_an_overflow_ends_the_run(self):
        for line, when, launches in [
            ("pick tick --steps 9", "in step 3", 2),
            ("tick pick --steps 4 --time", "in step 3", 3),
            ("pick tick --steps 3", "in step 3", 2),
            ("tick --first pick --first pick --first pick", "before the steps", 0),
        ]:
            with self.subTest(line):
                out, err = self.aethc(*self.line(f"{line} --size d=1 --capacity even=2 --print launches"), status=1)
                self.assertIn("give it --capacity even=3\n", err)
                self.assertIn(f"the run stopped there, {when}", err)
                self.assertEqual(out.split()[0], str(launches))

    def test_a_fault_beside_an_overflow_writes_nothing(self):
        self.fails(*self.line("pick --size d=9 --set limit=8 --out who=who.npy"), saying="assert")
        self.assertFalse(Path("who.npy").exists())

    def test_a_loop_that_reads_totals_by_its_counter_is_not_refilled(self):
        """Finished lanes would count on, and read past the plane."""
        for counters, read in ("bins", "weight[j]"), ("0..100", "spectrum[j]"):
            with self.subTest(read):
                self.write("walk.aeth", WALK.replace("COUNTERS", counters).replace("READ", read))
                self.assertNotIn("refilled", self.succeeds("walk.aeth", "--report"))


if __name__ == "__main__":
    unittest.main()

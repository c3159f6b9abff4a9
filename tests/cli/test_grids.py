"""aethc run on grids, whose files have x as their last axis."""

import unittest

import numpy as np
from support import AethcTest

MODEL = """
grid box(3) halo 1 periodic { field u: real; field next: real; field where: i64[3]; }
grid sheet(2) halo 2 { field m: f32[2, 3]; }
grid line(1) halo 1 { field w: real; }
kernel shift(c: box) { next[c] = u[c + [1, 0, 0]] + 2 * u[c - [0, 0, 1]]; where[c] = [c.x, c.y, c.z]; }
"""
MARCH = """
grid sheet(2) halo 1000 { field u: real; }
plane total: real;
kernel march(c: sheet) {
    let depth = mod(37 * c.x * c.x, 1000);
    var s = 1.0;
    for k in 0..1000 {
        s += s * u[c + [0, OFFSET]];
        if k >= depth { break; }
    }
    total += s;
}
"""
RUN = "run", "m.aeth", "shift"


class Grids(AethcTest):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", MODEL)

    def test_an_input_sets_the_shape(self):
        u = np.arange(2 * 3 * 5.0).reshape(2, 3, 5) ** 2
        for stored in u, np.asfortranarray(u), np.asfortranarray(u, "i2"):
            np.save("u.npy", stored)
            self.succeeds(*RUN, "--in", "u=u.npy", "--out", "next=next.npy", "--out", "where=where.npy")
            np.testing.assert_array_equal(np.load("next.npy"), np.roll(u, -1, 2) + 2 * np.roll(u, 1, 0))
            np.testing.assert_array_equal(np.load("where.npy"), np.stack(np.indices(u.shape)[::-1], -1))

    def test_size_has_x_first_and_cells_print_in_the_files_order(self):
        out = self.succeeds(*RUN, "--size", "box=2,1,2", "--print", "where")
        self.assertEqual(out, "0 0 0\n1 0 0\n0 0 1\n1 0 1\n")

    def test_fewer_axes_and_empty_grids(self):
        m, w = np.arange(4 * 5 * 6, dtype="f4").reshape(4, 5, 2, 3), np.arange(7.0)
        np.save("m.npy", np.asfortranarray(m))
        np.save("w.npy", w)
        self.succeeds(*RUN, "--in=m=m.npy", "--in=w=w.npy", "--out=m=m.npy", "--out=w=w.npy", "--out=u=u.npy")
        np.testing.assert_array_equal(np.load("m.npy"), m)
        np.testing.assert_array_equal(np.load("w.npy"), w)
        self.assertEqual(np.load("u.npy").shape, (0, 0, 0))

    def test_walls_survive_a_swap_with_a_field_that_other_kernels_read(self):
        rod = """
        grid rod(1) halo 1 { field u: real; field next: real; field seen: real; }
        kernel heat(c: ghosts(rod)) { u[c] = 8; }
        kernel step(c: rod) { next[c] = (u[c + [1]] + u[c - [1]]) / 2; }
        kernel flip() { swap(u, next); }
        """
        for read in "next[0]", "next[c + [1]]":
            with self.subTest(read):
                self.write("rod.aeth", f"{rod} kernel look(c: rod) {{ seen[c] = {read}; }}")
                line = "run rod.aeth --first heat step flip --steps 2 --size rod=3 --print u"
                self.assertEqual(self.succeeds(*line.split()), "4\n4\n4\n")

    def test_an_uneven_loop_stays_within_the_halo(self):
        for offset in "-k", "max(k, 1)", "min(-k, -1)":
            with self.subTest(offset):
                self.write("march.aeth", MARCH.replace("OFFSET", offset))
                line = "run march.aeth march --size sheet=1000,1 --threads 1 --report --print total"
                out = self.succeeds(*line.split())
                self.assertNotIn("refilled", out)
                self.assertEqual(out.splitlines()[-1], "1000")

    def test_mistakes(self):
        np.save("flat.npy", np.zeros(6))
        np.save("u.npy", np.zeros((1, 2, 3)))
        for line, message in {
            "--size box=6": "the grid 'box' takes box=NX,NY,NZ, not 1 size",
            "--size sheet=1,2,3": "takes sheet=NX,NY, not 3 sizes",
            "--capacity line=9": "has no capacity",
            "--in u=flat.npy": "flat.npy has shape (6,), but 'u' needs shape (nz, ny, nx)",
            "--in m=u.npy": "needs shape (ny, nx, 2, 3)",
            "--in u=u.npy --size box=1,2,3": "u.npy gives 'box' 3 x 2 x 1 cells, but --size gives it 1 x 2 x 3 cells",
            "--size box=1e9,1e9,1e9": "'box'",
        }.items():
            with self.subTest(line):
                self.fails(*RUN, *line.split(), saying=message)


if __name__ == "__main__":
    unittest.main()

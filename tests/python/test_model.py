"""The Python module, as its users call it."""

import gc
import os
import tempfile
import threading
import unittest
import weakref
from pathlib import Path
from unittest import mock

import aether
import numpy as np
from numpy.testing import assert_array_equal

ZOO = Path(__file__).with_name("zoo.aeth")


class Members(unittest.TestCase):
    def setUp(self):
        self.model = aether.load(ZOO)
        self.model["left.x"] = [1, 2, 3]

    def test_arrays_are_the_members_own_memory(self):
        model = self.model
        x, v, m = model["left.x"], model["v"], model["m"]
        self.assertEqual([(a.shape, a.dtype) for a in (x, v, m)], [((3,), "f8"), ((3, 3), "f8"), ((3, 2, 3), "f4")])
        self.assertTrue(np.shares_memory(v, model["v"]))
        x[1], v[2], m[:, 0, 2] = 10, [5, 6, 7], [7, 8, 9]
        model["gain"] = 0.25
        model.launch("scale")
        model.launch("move")
        assert_array_equal(x, [0.5, 5, 1.5])
        assert_array_equal(v, [[1, 2, 3], [1, 2, 3], [6, 8, 10]])
        assert_array_equal(m[:, 1], [[7, 0, 0], [8, 0, 0], [9, 0, 0]])

    def test_names_can_be_asked_for(self):
        self.assertEqual([name in self.model for name in ("v", "left.x", "gain", "x")], [True, True, True, False])

    def test_assignment_broadcasts_and_may_read_the_member(self):
        self.model["v"] = [4, 5, 6]
        self.model["left.x"] = self.model["left.x"][::-1]
        self.model["left.x"] += 1
        assert_array_equal(self.model["v"], [[4, 5, 6]] * 3)
        assert_array_equal(self.model["left.x"], [4, 3, 2])

    def test_a_read_only_array_beside_a_writable_one(self):
        seen = self.model.view("left.x")
        self.model["left.x"][0] = 9
        self.assertEqual((seen[0], seen.flags.writeable), (9, False))

    def test_looking_at_a_plane_keeps_its_residual(self):
        model = self.model
        total = model["sum"]
        for term in 1e20, 1, -1e20:
            model["left.x"] = term
            model.launch("add")
        assert_array_equal(total, [1, 1, 1])
        self.assertEqual((model["total"].shape, float(model["total"])), ((), 3))
        with self.assertRaisesRegex(ValueError, "read-only"):
            total[0] = 5
        model["sum"] = 5
        assert_array_equal(total, [5, 5, 5])
        model.clear("sum")
        assert_array_equal(total, [0, 0, 0])

    def test_an_array_keeps_its_memory_and_no_longer(self):
        instance = weakref.ref(self.model._instance)
        part = self.model["left.x"][1:]
        del self.model
        gc.collect()
        assert_array_equal(part, [2, 3])
        self.assertIsNotNone(instance())
        del part
        self.assertIsNone(instance())

    def test_nothing_moves_under_an_array(self):
        model = self.model
        model["flag"] = [False, True, False]
        held = model["v"][0]
        for attempt in (
            lambda: model.resize("left", 9999),
            lambda: model.reserve("left", 9999),
            lambda: model.launch("prune"),
        ):
            self.assertRaisesRegex(aether.BusyError, "moves 'v'", attempt)
        model.resize("right", 9999)
        del held
        model.launch("prune")
        assert_array_equal(model["left.x"], [1, 3])

    def test_threads_share_a_model(self):
        def work():
            for _ in range(300):
                self.model["v"].sum()
                self.model.launch("move")

        threads = [threading.Thread(target=work) for _ in range(3)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert_array_equal(self.model["v"], [[900, 1800, 2700]] * 3)

    def test_appends(self):
        model = self.model
        model["flag"] = [1, 0, 1]
        self.assertRaisesRegex(aether.CapacityError, "capacity of 2", model.launch, "report")
        model.reserve("right", model.needed_capacity("right"))
        model.launch("report")
        self.assertEqual((model.count("right"), model.capacity("right"), list(model["right.x"])), (2, 2, [0, 2]))

    def test_grids(self):
        model, u = self.model, np.arange(12.0).reshape(3, 4)
        self.assertEqual(model["u"].shape, (0, 0))
        model["u"] = u
        self.assertEqual(model.shape("sheet"), (4, 3))
        walled = model.view("u", writable=True, ghosts=True)
        assert_array_equal(walled[1:-1], u)
        walled[0] = 100
        model.launch("blur")
        self.assertRaisesRegex(aether.BusyError, "moves 'u'", model.launch, "flip")
        del walled
        model.launch("flip")
        assert_array_equal(model["u"], np.roll(u, -1, 1) + np.vstack([[100] * 4, u[:-1]]))

    def test_params(self):
        assert_array_equal(self.model["shift"], [1, 2, 3])
        self.assertRaisesRegex(aether.Error, "gain", self.model.__getitem__, "gain")
        self.assertRaisesRegex(aether.Error, "'gain' has no default", self.model.launch, "scale")
        self.model["shift"] = np.arange(6, dtype="f4")[::2]
        self.model.launch("move")
        assert_array_equal(self.model["v"][0], [0, 2, 4])

    def test_a_fault_leaves_the_model_and_its_arrays_usable(self):
        link = self.model["link"]
        link[:] = [0, -7, 3]
        with self.assertRaises(aether.FaultError) as caught:
            self.model.launch("follow")
        fault = caught.exception
        self.assertEqual((fault.kernel, fault.file, fault.sample, fault.value), ("follow", "zoo.aeth", 1, -7))
        self.assertIn("kernel follow", ZOO.read_text().splitlines()[fault.line - 1])
        link[:] = [2, 1, 0]
        self.model.launch("follow")
        assert_array_equal(self.model["v"][:, 0], [3, 2, 1])

    def test_bad_values_change_nothing(self):
        for name, value, error, message in [
            ("x", 1, KeyError, "'left.x' or 'right.x'"),
            ("gian", 1, KeyError, "did you mean 'gain'"),
            ("link", 1.5, TypeError, "cannot take float64"),
            ("link", [1, 2**31, 3], ValueError, "cannot hold 2147483648"),
            ("right.x", [-1], ValueError, "cannot hold -1"),
            ("flag", 2, ValueError, "cannot hold 2"),
            ("m", 1e39, ValueError, "cannot hold"),
            ("left.x", 1j, TypeError, "complex"),
            ("left.x", [1, 2], ValueError, r"has shape \(3,\), and cannot take \(2,\)"),
            ("shift", [1, 2], ValueError, "has shape"),
        ]:
            with self.subTest(name), self.assertRaisesRegex(error, message):
                self.model[name] = value
        self.assertRaises(ValueError, self.model.resize, "left", 2**64 + 1)
        self.assertRaises(MemoryError, self.model.resize, "left", 2**62)
        self.assertRaisesRegex(TypeError, "2 sizes", self.model.resize, "sheet", 4)
        assert_array_equal(self.model["left.x"], [1, 2, 3])
        self.assertEqual((self.model["link"].any(), self.model.count("right")), (False, 0))


class Loading(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("a b").mkdir()
        Path("a b/part.aeth").write_text("const K = 1.0;")
        self.source = Path("-2 $(touch made).aeth")
        self.source.write_text('import "part.aeth"; field y: real; kernel k() { y = y * y + K; }')

    def test_options_and_separate_instances(self):
        one = aether.load(self.source, include_dirs=Path("a b"))
        two = aether.load(self.source, include_dirs=[Path("a b")], defines={"K": 0.1}, real="f32", threads=2)
        for model in one, two:
            model.launch("k")
        self.assertEqual((one["y"], two["y"], two["y"].dtype), (1, np.float32(0.1), "f4"))
        self.assertFalse(Path("made").exists())

    def test_bands_are_doubles_and_an_underflow_is_a_warning(self):
        model = aether.load(self.source, include_dirs=["a b"], defines={"K": 0}, real="band")
        model["y"] = np.pi
        model.launch("k")
        self.assertAlmostEqual(float(model["y"]), np.pi**2, 12)
        model["y"] = 1e-20 / 3
        self.assertWarns(aether.UnderflowWarning, model.launch, "k")

    def test_failures(self):
        self.assertRaisesRegex(aether.CompileError, r"aeth:1:\d+: error: cannot find 'part", aether.load, self.source)
        with mock.patch.dict(os.environ, AETHC="absent"):
            self.assertRaisesRegex(aether.Error, r"\$AETHC", aether.load, self.source)


if __name__ == "__main__":
    unittest.main()

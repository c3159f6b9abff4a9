"""NumPy files in and out, judged by NumPy itself."""

import io
import struct
import subprocess
import unittest
from pathlib import Path

import numpy as np
from support import AETHC, AethcTest

TYPES = {"bool": "?", "i32": "i4", "i64": "i8", "u32": "u4", "u64": "u8", "f32": "f4", "f64": "f8"}
FIELDS = "".join(f"field a_{name}: {name}; " for name in TYPES)
MODEL = f"domain d {{ {FIELDS} field v: vec3; field m: f32[2, 3]; }}\nkernel k(i: d) {{ a_f64[i] = 0; }}\n"
COPY = "run", "m.aeth", "k", "--steps", "0"


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def with_header(header, data=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


class NumpyFiles(AethcTest):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", MODEL)

    def through(self, member, data):
        Path("in.npy").write_bytes(data)
        self.succeeds(*COPY, "--in", f"{member}=in.npy", "--out", f"{member}=out.npy")
        return np.load("out.npy")

    def refused(self, member, data, message):
        Path("in.npy").write_bytes(data)
        self.fails(*COPY, "--in", f"{member}=in.npy", "--out", f"{member}=in.npy", saying=["in.npy", message])
        self.assertEqual(Path("in.npy").read_bytes(), data)

    def assert_same(self, found, wanted):
        self.assertEqual((found.dtype, found.shape), (wanted.dtype, wanted.shape))
        np.testing.assert_array_equal(found, wanted)

    def test_every_type_keeps_its_bits(self):
        random = np.random.default_rng(4)
        for name, code in TYPES.items():
            values = random.random(999) < 0.5 if name == "bool" else np.frombuffer(random.bytes(80008), code)
            found = self.through(f"a_{name}", saved(values))
            self.assertEqual((found.dtype, found.tobytes()), (values.dtype, values.tobytes()))
            self.assertEqual((Path("out.npy").stat().st_size - values.nbytes) % 64, 0)

    def test_layouts_byte_orders_and_versions(self):
        random = np.random.default_rng(5)
        for member, code, shape in ("v", "f8", (3,)), ("m", "f4", (2, 3)):
            for count in 0, 1, 3, 7001:
                values = random.normal(size=(count, *shape)).astype(code)
                for order, byte_order, major in ("C", "<", 1), ("F", "<", 2), ("C", ">", 3), ("F", ">", 1):
                    with self.subTest(member=member, count=count, order=order, byte_order=byte_order):
                        data = saved(values.astype(byte_order + code, order=order), (major, 0))
                        self.assert_same(self.through(member, data), values)

    def test_headers_from_other_writers(self):
        for header in (
            '{"shape":(2,),"fortran_order":False,"descr":"<f8"}',
            "{ 'descr' : '<f8' , 'fortran_order' : True , 'shape' : ( 2L , ) , }  \n",
        ):
            self.assert_same(self.through("a_f64", with_header(header, struct.pack("<2d", 1, 2))), np.array([1.0, 2]))

    def test_floats_convert_to_the_members_float(self):
        halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
        doubles = np.array([0.1, -1e-40, 1e-300, np.inf, np.nan, 1 + 2.0**-24, 3.4028235e38])
        for name, values in (
            ("f64", halves),
            ("f32", doubles),
            ("f64", np.longdouble([1, 2]) / 3),
            ("f64", np.float32([0.1])),
        ):
            with np.errstate(invalid="ignore"):
                self.assert_same(self.through(f"a_{name}", saved(values)), values.astype(TYPES[name]))
        self.refused("a_f32", saved([0, 1e39]), "1e+39 at sample 1")
        self.refused("a_i64", saved([1.0]), "holds floats")

    def test_integers_convert_to_any_type_that_holds_them(self):
        for code in "?", "i1", "u1", ">i2", "u2", "i4", ">u4", ">i8", "u8":
            for name in TYPES:
                self.assert_same(
                    self.through(f"a_{name}", saved(np.array([0, 1], code))), np.array([0, 1], TYPES[name])
                )
        for name, code, fits, too_far in [
            ("bool", "i1", 1, 2),
            ("i32", "i8", -(2**31), -(2**31) - 1),
            ("i32", "u4", 2**31 - 1, 2**31),
            ("u32", "i2", 2**15 - 1, -1),
            ("u32", "u8", 2**32 - 1, 2**32),
            ("i64", "u8", 2**63 - 1, 2**63),
            ("u64", "i8", 2**63 - 1, -(2**63)),
            ("f32", "i4", -(2**24), 2**24 + 1),
            ("f64", "i8", 2**62, 2**53 + 1),
            ("f64", "u8", 2**63, 2**64 - 1),
        ]:
            with self.subTest(name=name, code=code):
                self.assertEqual(self.through(f"a_{name}", saved(np.array([fits], code))).tolist(), [fits])
                self.refused(f"a_{name}", saved(np.array([fits, too_far], code)), f"{too_far} at sample 1")

    def test_wrong_shapes(self):
        self.refused("v", saved(np.zeros((3, 5))), "has shape (3, 5), but 'v' needs shape (count, 3)")
        self.refused("v", saved(np.zeros(3)), "has shape (3,)")
        self.refused("m", saved(np.zeros((1, 3, 2))), "(count, 2, 3)")
        self.refused("a_f64", saved(np.float64(1)), "has shape (), but 'a_f64' needs shape (count,)")

    def test_other_kinds_of_file(self):
        archive = io.BytesIO()
        np.savez(archive, np.zeros(1))
        header = "{'descr': '<f8', 'fortran_order': False, 'shape': (%s,)}"
        for data, message in [
            (b"", "empty"),
            (b"1.0,2.0,3.0\n", "not a NumPy"),
            (archive.getvalue(), ".npz"),
            (b"\x93NUMPY\x09\x00" + saved([1.0])[8:], "version 9.0"),
            (saved([1j]), "'<c16'"),
            (saved(["a"]), "'<U1'"),
            (saved(np.array([None])), "'|O'"),
            (saved(np.zeros(1, [("x", "f8")])), "structured"),
            (with_header(header % -1), "malformed"),
            (with_header(header % 10**30), "malformed"),
            (with_header(header % 2**62), "truncated"),
            (with_header("{'descr': '<f8', 'shape': (0,)}"), "malformed"),
        ]:
            with self.subTest(message):
                self.refused("a_f64", data, message)
        self.fails(*COPY, "--in", "v=none.npy", saying="cannot read none.npy: No such file")
        self.fails(*COPY, "--in", "v=.", saying="cannot read .: Is a directory")

    def test_truncated_anywhere(self):
        data = saved(np.zeros((2, 3)))
        for length in 1, 7, 9, 10, 60, 127, 128, len(data) - 1:
            self.refused("v", data[:length], "truncated")

    def test_pipes(self):
        command = [AETHC, *COPY, "--in", "v=/dev/fd/0", "--out", "v=/dev/fd/1"]
        data = saved(np.arange(30.0).reshape(10, 3))
        done = subprocess.run(command, env=self.environment, input=data, capture_output=True, check=True)
        self.assertEqual(done.stdout, data)
        done = subprocess.run(command, env=self.environment, input=data[:-1], capture_output=True)
        self.assertEqual((done.returncode, done.stdout), (1, b""))
        self.assertIn(b"truncated", done.stderr)


if __name__ == "__main__":
    unittest.main()

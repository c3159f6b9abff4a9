"""Each way of delivering Aether is enough to build a user's project, and for `aethc run`."""

import os
import re
import shlex
import shutil
import sys
import unittest

from project import BUILD, CC, CPACK, CTEST, HAS_CUDA, HAS_MPI, ISAS, QUICKLY, ROOT, Project

USES_THE_LIBRARY = """
import "quaternion.aeth";
domain items { field twice: i64; }
kernel fill(i: items) { twice[i] = 2 * i; }
"""
RUN = "run", "model.aeth", "fill", "--size", "items=3", "--print", "twice"
FROM_PYTHON = "import aether; m = aether.load('model.aeth'); m['twice'] = [7, 7]; m.launch('fill'); print(m['twice'])"
LOCAL_RANKS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}
SMALL_BUILD = {"CC": f"{CC} -O0", "AETH_ISA": "portable"}


class Delivered(Project):
    def check_run(self, aethc):
        (self.folder / "model.aeth").write_text(USES_THE_LIBRARY)
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        self.assertEqual(self.call(aethc, *RUN, "--depfile", "model.d", **SMALL_BUILD), "0\n2\n4\n")
        self.assertNotIn(str(ROOT), (self.folder / "model.d").read_text())

    def check_package(self, prefix, *options):
        shutil.rmtree(self.binary, ignore_errors=True)
        self.configure("-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", QUICKLY, *options)
        self.assertEqual(self.built_output(), ["20", "f64", *ISAS])
        aethc = prefix / "bin/aethc"
        self.check_run(aethc)
        if HAS_MPI:
            printed = self.call(aethc, *RUN, "--ranks=2", **SMALL_BUILD, **LOCAL_RANKS)
            self.assertEqual(re.findall(r"^\d+$", printed, re.MULTILINE), ["0", "2", "4"])  # MPI may warn too
        module = {"AETHC": str(aethc), "PYTHONPATH": str(prefix / "share/aether/python")}
        self.assertEqual(self.call(sys.executable, "-c", FROM_PYTHON, **module, **SMALL_BUILD), "[0 2]\n")

    def check_symbols(self, prefix, pattern, *options):
        libraries = list(prefix.rglob(pattern))
        listing = self.call("nm", "--defined-only", "--extern-only", *options, *libraries)
        names = re.findall(r"^[0-9a-f]+ [A-Za-z] (\S+)$", listing, re.MULTILINE)
        self.assertIn("aeth_launch", names)
        # OpenMP shares a critical section's lock by its name.
        self.assertEqual([name for name in names if not re.match(r"(\.gomp_critical_user_)?aeth_", name)], [])

    def pkg_config(self, prefix, *options):
        (description,) = prefix.rglob("aether.pc")
        return shlex.split(self.call("pkg-config", *options, "aether", PKG_CONFIG_PATH=str(description.parent)))


class Installed(Delivered):
    def setUp(self):
        super().setUp()
        self.prefix = self.moved_install()

    def output_of(self, *sources):
        flags = self.pkg_config(self.prefix, "--cflags", "--libs")
        self.call(CC, *sources, "-Wall", "-Wextra", "-Werror", *flags, "-o", "app")
        return self.call("./app").split()

    def test_find_package(self):
        self.check_package(self.prefix, *["-DAETHER_COMPONENTS=mpi"] * HAS_MPI)
        self.assertIn("one component", self.configure("-DAETHER_COMPONENTS=opencl", succeeds=False))

    def test_checked_in_sources_once_aethc_is_gone(self):
        self.call(self.prefix / "bin/aethc", self.source / "scale.aeth", "-I", self.source / "parts", "-o", "kept")
        options = "-GNinja", f"-DCMAKE_PREFIX_PATH={self.prefix}", QUICKLY
        self.configure(*options, kernel_options=f"CHECKED_IN;{self.folder}/kept")
        self.call(CTEST, "--test-dir", self.binary, "--no-tests=error")
        shutil.rmtree(self.prefix / "bin")
        self.configure(kernel_options=f"CHECKED_IN;{self.folder}/kept")
        self.assertEqual(self.built_output()[0], "20")
        self.assertEqual(self.output_of("-iquote", "kept", self.source / "main.c", "kept/scale.c")[:2], ["20", "f64"])

    def test_only_our_own_names_are_taken(self):
        for name in [*os.listdir(self.prefix / "include"), *os.listdir(self.prefix / "bin")]:
            self.assertRegex(name, "^aeth(er|c)")
        self.check_symbols(self.prefix, "libaether*.a")

    def test_no_text_names_the_checkout_or_the_first_prefix(self):
        for path in self.prefix.rglob("*"):
            if path.suffix in (".cmake", ".pc", ".h", ".1"):
                self.assertNotRegex(path.read_text(), f"{re.escape(str(ROOT))}/|/at first", path)

    def test_a_hand_written_kernel_beside_headers_with_the_templates_names(self):
        shutil.copytree(self.prefix / "include/aether/templates", self.folder / "mine")
        for header in (self.folder / "mine").rglob("*.h"):
            header.write_text("#error not a template\n")
        self.assertEqual(self.output_of("-Imine", self.source / "by_hand.c"), ["2.71828182845905", "3", "f64"])

    def test_the_man_page_lists_every_option(self):
        page = self.call("groff", "-man", "-ww", "-Tascii", "-P-cbou", self.prefix / "share/man/man1/aethc.1")
        self.assertNotIn("warning", page)
        options = re.findall(r"^  (-\S+)", self.call(self.prefix / "bin/aethc", "--help"), re.MULTILINE)
        self.assertEqual(re.findall(r"^ {7}(-\S+)", page[page.index("OPTIONS") :], re.MULTILINE), options)
        self.assertGreater(len(options), 20)


class Packed(Delivered):
    def test_the_archive_and_the_deb(self):
        self.call(CPACK, "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (archive,), (deb,) = self.folder.glob("*.tar.gz"), self.folder.glob("*.deb")
        shutil.rmtree(self.folder / "_CPack_Packages")
        self.call("tar", "xf", archive)
        self.check_package(self.folder / archive.name.removesuffix(".tar.gz"))

        self.assertIn("libc6 (>=", self.call("dpkg-deb", "--field", deb, "Depends"))
        self.call("dpkg-deb", "--extract", deb, "root")
        self.check_package(self.folder / "root/usr")


class Fetched(Delivered):
    def test_a_git_url_with_a_shared_runtime(self):
        git = "git", f"--git-dir={self.folder}/aether.git", f"--work-tree={ROOT}"
        self.call("git", "init", "--bare", "--initial-branch=main", "aether.git")
        self.call(*git, "add", "--all")
        self.call(*git, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=All")
        url = (self.folder / "aether.git").as_uri()
        shared = "-DBUILD_SHARED_LIBS=ON", "-DAETHER_INSTALL=ON"
        self.configure("-GNinja", f"-DAETHER_GIT={url}", *shared, f"-DAETHER_MPI={HAS_MPI}", QUICKLY)
        self.assertEqual(self.built_output(), ["20", "f64", *ISAS])
        self.assertIn("Total Tests: 0", self.call(CTEST, "--test-dir", self.binary, "--show-only"))
        self.assertLessEqual(set(os.listdir(self.binary / "_deps/aether-build/bin")), {"aethc", "aethc-mpi"})
        self.assertEqual(self.call("git", "-C", self.binary / "_deps/aether-src", "status", "--short", "--ignored"), "")
        self.check_run(self.binary / "_deps/aether-build/bin/aethc")

        prefix = self.moved_install(self.binary)
        self.check_symbols(prefix, "libaether*.so", "--dynamic")
        self.check_package(prefix, *["-DAETHER_COMPONENTS=mpi"] * HAS_MPI)
        self.configure(kernel_options="BACKENDS;cpu;cuda")
        self.assertEqual(self.built_output(), ["20", "f64", *ISAS, *["cuda"] * HAS_CUDA])
        self.assertIn("libaether.so", self.call("readelf", "--dynamic", self.binary / "app"))


if __name__ == "__main__":
    unittest.main()

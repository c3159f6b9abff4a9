"""Each limit in docs/language.md: a program within it compiles, and one beyond gets a message."""

import resource
import signal
import unittest
from pathlib import Path

from support import AETHC, AethcTest

# A sanitizer reserves terabytes of address space.
IS_SANITIZED = b"__asan_init" in Path(AETHC).read_bytes()


def cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def kernel(body, declarations=""):
    return f"domain d {{ field x: real; field n: i64; }}\n{declarations}\nkernel k(i: d) {{ {body} }}\n"


def chain(length, first, link):
    return first + "".join(link.format(k=k + 1, before=k) for k in range(length))


class LimitsTest(AethcTest):
    def start(self, *arguments, **options):
        is_capped = not IS_SANITIZED and arguments[0] != "run"
        return super().start(*arguments, preexec_fn=cap_memory_and_time if is_capped else None, **options)

    def check(self, source, allowed, refused, saying):
        self.succeeds(self.write("m.aeth", source(allowed)))
        for size in refused:
            self.fails(self.write("m.aeth", source(size)), saying=saying)

    def test_source_size(self):
        self.write("half.aeth", " " * 2**21)
        self.check(lambda n: 'import "half.aeth";'.ljust(n), 2**21, [2**21 + 1], "exceed 4 MiB")

    def test_nesting(self):
        for name, source in {
            "calls": lambda n: kernel(f"x[i] = {'sqrt(' * n}x[i]{')' * n};"),
            "signs": lambda n: kernel(f"x[i] = {'-' * n}x[i];"),
            "sums": lambda n: kernel(f"x[i] = {'x[i] + (' * n}1{')' * n};"),
            "choices": lambda n: kernel(f"x[i] = {'n[i] > 0 ? 1 : ' * n}2;"),
            "blocks": lambda n: kernel("{" * n + "x[i] = 1;" + "}" * n),
            "ladder": lambda n: kernel("".join(f"if n[i] == {k} {{ x[i] = {k}; }} else " for k in range(n)) + "{}"),
        }.items():
            with self.subTest(name):
                self.check(source, 990, [1010, 50_000], "nested more than 1000 deep")

    def test_unclosed_brackets(self):
        for bracket in "([":
            self.fails(self.write("m.aeth", "const A = " + bracket * 10**6), saying="nested more than 1000 deep")

    def test_chains_of_calls(self):
        def source(n):
            link = "fn f{k}(a: real) -> real {{ return f{before}(a); }}\n"
            return kernel(f"x[i] = f{n}(x[i]);", chain(n, "fn f0(a: real) -> real { return a + 1; }", link))

        self.check(source, 500, [], "")
        self.fails(self.write("m.aeth", source(900)), saying="once inlined, this is nested more than 2000 deep")
        self.fails(self.write("m.aeth", source(20_000)), saying="calls are nested more than 1000 deep")

    def test_chains_of_constants(self):
        def source(n):
            return chain(n, f"const C{n} = 1;", "const C{before} = C{k};\n")

        self.check(source, 1990, [2010, 50_000], "nested more than 2000 deep")

    def test_chains_of_imports(self):
        for k in range(1010):
            self.write(f"{k}.aeth", f'import "{k - 1}.aeth";' if k else "")
        self.succeeds("990.aeth")
        self.fails("1009.aeth", saying="imports are nested more than 1000 deep")

    def test_components(self):
        saying = "at most 65536 components"
        self.check(lambda n: f"domain d {{ field x: real[{n}]; }}", 65536, [65537, 2**32 + 1], saying)
        self.check(lambda n: f"domain d {{ field x: real[256, {n}]; }}", 256, [257, 2**24], saying)
        self.check(lambda n: f"const A = [{'1,' * n}];", 65536, [65537], saying)
        self.check(lambda n: f"const V: f32[{n}] = 1; const M = outer(V, V);", 256, [257, 65536], saying)

    def test_indexed_arrays(self):
        def source(n):
            return kernel(f"var a: f64[{n}]; a[n[i]] = 1; x[i] = a[i];")

        self.check(source, 16384, [16385], "indexed arrays exceed 128 KiB")

    def test_halos_and_groups(self):
        def stencil(n):
            return f"grid g(3) halo {n} {{ field u: real; field v: real; }} kernel k(c: g) {{ v[c] = u[c + {n}]; }}"

        self.check(stencil, 1024, [1025, 2**32 + 1], "a halo must be 0 to 1024")
        self.check(lambda n: kernel(f"group({n}) for j in d {{ }}"), 1024, [2048, 2**32 + 2], "from 2 to 1024")

    def test_shares_of_a_group(self):
        def source(n):
            return kernel(f"var a: f64[{n}]; group(1024) for j in d {{ a[n[j]] += 1; }} x[i] = sum(a);")

        self.check(source, 16, [4096], "a group's lanes each have a share")

    def test_derivatives(self):
        def nested(n):
            return kernel(f"let a = x[i]; x[i] = {'grad(' * n}sin(a * exp(a)){', a)' * n};")

        def of_vector(result):
            return lambda n: kernel(f"let v: real[{n}] = x[i]; x[i] = sum({result});")

        self.check(nested, 12, [900], "the derivatives of this kernel are too many or too large")
        self.check(of_vector("jacobian(grad(exp(norm(v)), v), v)"), 64, [257], "no type can hold the derivative")
        self.check(of_vector("grad(v[n[i]], v)"), 100, [200], "too many copies of an indexed array")

    def test_many_kernels_with_many_members(self):
        link = "field f{k}: real; param p{k}: real; kernel k{k}() {{ f{k} += p{k}; }}\n"
        self.succeeds(self.write("m.aeth", chain(10_000, "", link)))

    def test_many_loops_among_many_variables_and_members(self):
        loops = chain(3000, "", "for t in 0..n[i] {{ a{k} *= a{k}; f{k}[i] += a{k}; }}")
        source = kernel(chain(3000, "", "var a{k} = x[i];") + loops)
        source = source.replace("field x", chain(3000, "", "field f{k}: real;") + "field x")
        self.succeeds(self.write("m.aeth", source), "--emit", "c")

    def test_a_long_chain_of_carried_values(self):
        shifts = chain(50_000, "", "a[{before}] += a[{k}];")
        body = f"var a: real[50001]; a[50000] = x[i]; for j in d {{ {shifts} }} x[i] = a[0];"
        self.succeeds(self.write("m.aeth", kernel(body)))

    def test_many_derivatives(self):
        self.succeeds(self.write("m.aeth", kernel(chain(5000, "let a = x[i];", "x[i] += grad(sin({k} * a), a);"))))

    def test_file_names_stay_text(self):
        """They go into comments and string literals, and the message of a fault."""
        for name in 'a"b\\', "%n%s??", "c\n#error", "é*":
            self.write(f"{name}/{name}.aeth", kernel("assert(i < 0);"))
            saying = f"{name}.aeth:3: kernel 'k' stopped at sample 0"
            self.fails("run", f"{name}/{name}.aeth", "k", "--size", "d=1", saying=saying)

    def test_operations(self):
        def source(n):
            link = "term t{k}(i: e) {{ t{before}(i); t{before}(i); }}\n"
            return chain(n, "domain e { plane p: real; } term t0(i: e) { p[i] += 1; }", link)

        self.check(source, 8, [60], "exceeds 1000000 operations")

    def test_merges_count_as_operations(self):
        def source(n):
            fields = chain(n, "", "field f{k}: real;")
            return f"{fields} kernel k() {{ {chain(n, '', 'if f{k} > 0 {{ return; }} f{k} = 1;')} }}"

        self.check(source, 50, [3000], "exceeds 1000000 operations")

    def test_params_on_a_gpu(self):
        def source(n):
            return kernel("x[i] = table[n[i]];", f"param table: f64[{n}];")

        self.check(source, 3900, [4001], "32000 bytes of params on a GPU")
        self.succeeds("m.aeth", "--emit", "c")

    def test_output_grows_with_the_source_not_with_the_work(self):
        link = "fn f{k}(a: real) -> real {{ return f{before}(a) * f{before}(a + 1); }}\n"
        calls = kernel("x[i] = f40(x[i]);", chain(40, "fn f0(a: real) -> real { return a * a; }", link))
        loops = kernel("for a in 0..60 { for b in 0..60 { for c in 0..60 { n[i] = n[i] * a + b * c; } } }")
        for source in calls, loops:
            self.succeeds(self.write("m.aeth", source))
            self.assertLess((self.folder / "m.c").stat().st_size, 2**20)

    def test_a_sum_of_20000_terms(self):
        terms = [(k % 97 + 1, k % 4) for k in range(20_000)]
        text = " + ".join(f"{factor}*a^{power}" for factor, power in terms)
        self.write("m.aeth", kernel(f"let a = real(i); x[i] = {text};"))
        printed = self.succeeds("run", "m.aeth", "k", "--size", "d=3", "--print", "x")
        expected = [sum(factor * a**power for factor, power in terms) for a in range(3)]
        self.assertEqual([float(word) for word in printed.split()], expected)


class KilledTest(AethcTest):
    def test_earlier_files_stay_whole(self):
        """The signal for an oversized file ends aethc in the middle of a write, as SIGKILL might."""

        def die_while_writing():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.write("m.aeth", kernel("x[i] = GAIN;", "const GAIN = 1;"))
        run = "run", "m.aeth", "k", "--out", "x=x.npy", "--size"
        self.succeeds(*run, "d=2", "-o", ".")
        before = {name: Path(name).read_bytes() for name in self.files()}
        for arguments in ("m.aeth", "-D", "GAIN=2"), (*run, "d=1000"):
            self.aethc(*arguments, status=-signal.SIGXFSZ, preexec_fn=die_while_writing)
        self.assertEqual({name: Path(name).read_bytes() for name in before}, before)


if __name__ == "__main__":
    unittest.main()

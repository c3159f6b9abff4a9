import numpy as np

OPTIONS = [[], ["--real", "f32", "-D", "WIDTH=2*LIMIT+1", "-D", "FACTORS=[1/3, -PI]"]]


def test_options(m, n):
    real, width, factors = (np.float32, 5, [1 / 3, -np.pi]) if "-D" in m.options else (np.float64, 2, [0.1, 3])
    x, pick = m.random.normal(size=(n, width)).astype(real), m.random.integers(2, size=n)
    m.size(d=n)
    m.fill(x=x, pick=pick)
    m.launch("scale")
    m.expect(x=x * np.array(factors, real)[pick, None], fixed=x[:, 0].astype(float) * 0.1)


def test_a_fault_names_the_imported_file(m):
    m.size(d=2)
    m.fill(pick=[1, 2])
    m.fault("scale", 4, 1, "index 2 is outside 0 to 1", file="scaling.aeth")

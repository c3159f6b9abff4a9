"""Reads the PTX of band code: no FP64, and few FP32 operations. Usage: test_ptx.py AETHC NVCC"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
AETHC, NVCC = sys.argv[1:]

# A comparison counts as an operation. Negation and abs do not: a GPU applies them to operands for free.
FP32 = re.compile(r"^\s*(?:@\S+\s+)?(?!ld|st\.|mov|selp|neg|abs|\.)\S+\.f32\b", re.MULTILINE)
FP64 = re.compile(r"^\s*(?:@\S+\s+)?[a-z]\S*\.f64\b.*", re.MULTILINE)
TO_BEAT = {"add": 30, "mul": 33, "fma": 54, "div": 80, "sqrt": 94}


def ptx_of(source, *flags):
    output = f"{source.parent.name}_{source.stem}.ptx"
    includes = [f"-I{ROOT / 'templates'}", f"-I{ROOT / 'runtime/include'}"]
    subprocess.run(
        [NVCC, "-ptx", "-arch=sm_86", "-Werror", "all-warnings", *flags, *includes, source, "-o", output], check=True
    )
    return Path(output).read_text()


def model_ptx(model, real):
    subprocess.run([AETHC, model, "--emit", "cuda", "--real", real, "-o", real], check=True)
    return ptx_of(Path(real, f"{model.stem}.cu"))


operations = ptx_of(ROOT / "tests/band/operations.cu", "--use_fast_math")
assert ".ftz" not in operations and ".approx" not in operations
assert not FP64.search(operations), FP64.search(operations)[0]
for name in [*TO_BEAT, "square", "rsqrt", "rsqrt_cube", "unpack", "pack"]:
    body = re.search(rf"\.entry band_{name}\(.*?\n}}", operations, re.DOTALL)[0]
    count = len(FP32.findall(body))
    print(f"{name}: {count} FP32 operations")
    assert "call" not in body and 0 < count < TO_BEAT.get(name, 80)

for model in ROOT / "examples/orbit/orbit.aeth", ROOT / "tests/band/sums.aeth":
    in_band = model_ptx(model, "band")
    assert not FP64.search(in_band), FP64.search(in_band)[0]
    assert "add.rn.f64" in model_ptx(model, "f64")

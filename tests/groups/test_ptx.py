"""nvcc turns each synchronizer into the instruction that it stands for. usage: test_ptx.py NVCC"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
INSTRUCTIONS = {
    "lanes": r"bar\.warp\.sync",
    "shuffle": r"shfl\.sync",
    "ballot": r"vote\.sync\.ballot",
    "block": r"barrier\.sync\s+0;",
    "aligned block": r"bar\.sync\s+0;",
    "named": r"barrier\.sync\s+%r\d+, ",
    "aligned named": r"bar\.sync\s+\S+, ",
    "mbarrier": r"mbarrier\.init(?s:.*)mbarrier\.arrive(?s:.*)mbarrier\.test_wait(?s:.*)mbarrier\.inval",
    "atomic": r"atom\.",
    "check": r"trap;",
    "shared memory": r"st\.shared",
}


def kernels(architecture, *options):
    """The instructions in each kernel of on_device.cu, which must also pass ptxas."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.argv[1], f"-arch={architecture}", "-Werror", "all-warnings", f"-I{HERE.parents[1]}/templates"]
        subprocess.run([*command, *options, "--keep", "-c", HERE / "on_device.cu"], cwd=folder, check=True)
        ptx = Path(folder, "on_device.ptx").read_text()
    return {
        re.search(r"job_kernel|even_groups_of_\d+", text)[0]: {
            name for name, pattern in INSTRUCTIONS.items() if re.search(pattern, text)
        }
        for text in ptx.split(".entry ")[1:]
    }


def expected(has_mbarrier):
    by_hand = set(INSTRUCTIONS) - {"shuffle", "aligned named"} - (set() if has_mbarrier else {"mbarrier"})
    return {
        "job_kernel": by_hand,
        **{f"even_groups_of_{size}": {"shuffle"} for size in (2, 16, 32)},
        **{f"even_groups_of_{size}": {"named", "shared memory"} for size in (64, 128)},
        **{f"even_groups_of_{size}": {"block", "aligned block", "shared memory"} for size in (256, 1024)},
    }


for found, wanted in (
    (kernels("sm_75", "-DNDEBUG"), expected(has_mbarrier=False)),
    (kernels("sm_90", "-Xcompiler", "-fopenmp"), expected(has_mbarrier=True)),
):
    assert found == wanted, found

"""What lies outside a band's range is refused by name. Usage: test_refusals.py AETHC"""

import subprocess
import sys
from pathlib import Path

import numpy as np

Path("tally.aeth").write_text("""
const UNIT = 1.0;
param gain: real = 1;
domain d { field mass: real; }
plane total: real atomic;
term weigh(i: d) { total += UNIT * gain * mass[i]; }
""")


def run(masses, *options):
    np.save("mass.npy", np.array(masses, float))
    command = [sys.argv[1], "run", "tally.aeth", "weigh", "--real", "band", "--in", "mass=mass.npy", "--print", "total"]
    return subprocess.run([*command, *options], capture_output=True, text=True, check=False)


def refuses(result, *words):
    assert result.returncode == 1 and all(word in result.stderr for word in words), result


assert float(run([0.5, 2.0**-94, 2]).stdout.split()[-1]) == 2.5
refuses(run([1], "-D", "UNIT=1e-40"), "'UNIT'")
refuses(run([1], "--set", "gain=1e38"), "'gain'")
refuses(run([1, 2, 1e-30]), "'mass'", "sample 2")
refuses(run([8e37] * 3), "'total'", "overflowed")

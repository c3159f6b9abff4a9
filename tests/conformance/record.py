"""Records the conformance cases as folders for replay.sh.

A case is cases/NAME.aeth with cases/NAME.py. Each of its functions test_x(m) drives a Recording, and one that is
test_x(m, n) runs once for each of COUNTS. OPTIONS, if present, lists the aethc options of each build.
"""

import argparse
import inspect
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
from recording import Recording, replay

CASES = Path(__file__).with_name("cases")
COUNTS = (1, 13, 203)  # less than a vector; a tail; three threads' shares with a tail


def record(name, root):
    case = runpy.run_path(str(CASES / f"{name}.py"))
    for build, options in enumerate(case.get("OPTIONS", [[]])):
        m = Recording(name, (CASES / f"{name}.aeth").read_text(encoding="utf-8"), options)
        for title, test in case.items():
            if not title.startswith("test_"):
                continue
            for counts in [[n] for n in COUNTS] if "n" in inspect.signature(test).parameters else [[]]:
                m.start(f"{title}{counts or ''}")
                m.random = np.random.default_rng([1, *counts])
                test(m, *counts)
        folder = root / f"{name}.{build}"
        m.save(folder)
        if (CASES / name).is_dir():
            shutil.copytree(CASES / name, folder / name, dirs_exist_ok=True)
        yield folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("cases", nargs="*", default=sorted(path.stem for path in CASES.glob("*.aeth")))
    parser.add_argument("--replay", action="store_true", help="then run replay.sh, which see")
    arguments = parser.parse_args()
    with np.errstate(all="ignore"):
        folders = [folder for name in arguments.cases for folder in record(name, arguments.folder)]
    return replay(*folders) if arguments.replay else 0


if __name__ == "__main__":
    sys.exit(main())

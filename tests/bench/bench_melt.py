"""The melt example beside LAMMPS's standard Lennard-Jones benchmark, from the same atoms; and at ten times the size."""

import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from affinity import on_all_cores
from harness import ROOT, Case, Comparison, Contender, Settings
from native import Doubles, Model

SOURCE = ROOT / "examples" / "melt" / "melt.aeth"
STEPS, REBUILD_EVERY, SKIN, SPACING = 100, 20, 0.3, (4 / 0.8442) ** (1 / 3)
GOAL = 1.5

LAMMPS_FORMS = {
    "LAMMPS": [],
    "LAMMPS, OPT package": ["-suffix", "opt"],
}
LAMMPS_INPUT = f"""
units lj
read_data melt.data
mass 1 1
pair_style lj/cut 2.5
pair_modify shift yes
pair_coeff 1 1 1 1
neighbor {SKIN} bin
neigh_modify delay 0 every {REBUILD_EVERY} check no
fix 1 all nve
thermo_style custom step ke pe
thermo_modify format float %.15g
run {STEPS}
"""


class Melt:
    def __init__(self, settings: Settings, lattice: list[int]) -> None:
        self.atoms = 4 * int(np.prod(lattice))
        self.model = Model(settings, SOURCE, atoms=self.atoms)
        self.model.set(lattice=np.array(lattice, float), skin=SKIN)
        self.model.reserve("history", 1)

    def launch(self, *kernels: str) -> None:
        for kernel in kernels:
            self.model.launcher(kernel, rows="history" if kernel == "record" else "")(1)

    def run(self, steps: int) -> None:
        for _ in range(steps // REBUILD_EVERY):
            self.launch("bin", "list", "measure", "record", "drift", *["kick", "drift"] * (REBUILD_EVERY - 1))

    def energies(self) -> Doubles:
        self.launch("bin", "list", "measure", "record")
        return self.model.read("energies", np.zeros(2))


def write_lammps_files(melt: Melt, side: float, folder: Path) -> None:
    pos, vel = (melt.model.read(member, np.zeros((3, melt.atoms))).T for member in ("pos", "vel"))
    lines = ["The melt's first state", "", f"{melt.atoms} atoms", "1 atom types"]
    lines += [f"0 {side!r} {axis}lo {axis}hi" for axis in "xyz"]
    lines += ["", "Atoms", "", *(f"{k} 1 {x!r} {y!r} {z!r}" for k, (x, y, z) in enumerate(pos.tolist(), 1))]
    lines += ["", "Velocities", "", *(f"{k} {x!r} {y!r} {z!r}" for k, (x, y, z) in enumerate(vel.tolist(), 1))]
    folder.mkdir(exist_ok=True)
    (folder / "melt.data").write_text("\n".join(lines) + "\n")
    (folder / "melt.in").write_text(LAMMPS_INPUT)


@on_all_cores()
def run_lammps(options: list[str], folder: Path) -> tuple[float, Doubles]:
    """Its own time for the steps alone, and the energies after them. It has one MPI rank for each of our threads."""
    ranks = ["mpirun", "--allow-run-as-root", "-np", os.environ["OMP_NUM_THREADS"]]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OMP_PROC_BIND": "false"}
    command = [*ranks, "lmp", "-in", "melt.in", "-log", "none", *options]
    log = subprocess.check_output(command, cwd=folder, env=environment, text=True)
    kinetic, potential, seconds = map(float, re.findall(r"(\S+) +(\S+) *\nLoop time of (\S+)", log)[0])
    return seconds, np.array([kinetic, potential])


def beside_lammps(settings: Settings) -> None:
    """Keeps its own clock, since starting LAMMPS and reading its atoms must not count."""
    melt, folder = Melt(settings, [20, 20, 20]), settings.folder / "lammps"
    melt.launch("crystallize")
    write_lammps_files(melt, 20 * SPACING, folder)
    times: dict[str, list[float]] = {name: [] for name in ["Aether", *LAMMPS_FORMS]}
    errors = {}
    for _ in range(1 if settings.check_only else 3 if settings.quick else 5):
        melt.launch("crystallize")
        start = time.perf_counter()
        melt.run(STEPS)
        times["Aether"].append(time.perf_counter() - start)
        ours = melt.energies()
        for name, options in LAMMPS_FORMS.items():
            seconds, theirs = run_lammps(options, folder)
            times[name].append(seconds)
            errors[name] = np.abs(ours / theirs - 1).max()
            if not errors[name] < 1e-11:
                sys.exit(f"melt: the energies end at {ours}, but those of {name} at {theirs}")

    print(f"\nmelt-lammps: ms per step of {melt.atoms} atoms")
    for name, taken in times.items():
        ratio = statistics.median(taken) / statistics.median(times["Aether"])
        low, median, high = 1e3 / STEPS * np.percentile(taken, [0, 50, 100])
        figures = "" if settings.check_only else f"{median:8.4g} {f'({low:.4g} to {high:.4g})':<20} {ratio:7.2f}x"
        verdict = "" if settings.check_only else f"goal {GOAL:g}x: {'met' if ratio >= GOAL else 'MISSED'}"
        print(f"  {name:<24} {figures}", *([f" error {errors[name]:.1e}  {verdict}"] if name in errors else []))


def scaling(settings: Settings) -> Comparison:
    def sized(lattice: list[int]) -> Contender:
        melt = Melt(settings, lattice)
        melt.launch("crystallize")
        melt.run(3 * REBUILD_EVERY)
        return Contender(f"{melt.atoms} atoms", lambda runs: melt.run(runs * REBUILD_EVERY))

    return Comparison("ms per step", 1e-3 * REBUILD_EVERY, [sized([20, 20, 20]), sized([40, 40, 50])], rounds=7)


CASES: dict[str, Case] = {"melt-lammps": beside_lammps, "melt-scaling": scaling}

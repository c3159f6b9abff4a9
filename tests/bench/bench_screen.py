"""Appending the samples near a target, in order, beside C that keeps no order.

One run empties the list and fills it.
"""

import functools
from typing import Any

import numpy as np
from harness import HERE, Case, Comparison, Contender, Settings
from native import Doubles, Model, aligned, edited, peer, repeater
from numpy.typing import NDArray
from orbit.workload import RE, norm

OBJECTS = 4_000_000
TARGET = np.array([4000.0, -3000.0, 4800.0])
SOURCE = HERE / "screen" / "screen.aeth"


@functools.cache
def shell() -> Doubles:
    """Points in random order, 300 to 900 km above the Earth."""
    random = np.random.default_rng(1)
    direction = random.normal(size=(3, OBJECTS))
    return aligned(direction * ((RE + random.uniform(300, 900, OBJECTS)) / norm(direction)))


def screen(percent: int, over_one_counter: float | None, settings: Settings) -> Comparison:
    pos, hits = shell(), OBJECTS * percent // 100
    distances = norm(pos - TARGET[:, None])
    threshold = float(np.partition(distances, [hits - 1, hits])[hits - 1 : hits + 1].mean())
    wanted = np.flatnonzero(distances < threshold)

    def error(who: NDArray[Any], distance: Doubles, is_ordered: bool) -> float:
        if not np.array_equal(who if is_ordered else np.sort(who), wanted):
            return np.inf
        return float(np.abs(distance / distances[who] - 1).max())

    def in_aether(is_ordered: bool) -> Contender:
        source = SOURCE if is_ordered else edited(settings, SOURCE, "domain hits", "domain hits unordered")
        model = Model(settings, source, objects=OBJECTS)
        model.reserve("hits", OBJECTS)
        model.write(pos=pos)
        model.set(target=TARGET, threshold=threshold)

        def check() -> float:
            rows = model.count("hits")
            who, distance = model.read("who", np.empty(rows, np.int64)), model.read("distance", np.empty(rows))
            return error(who, distance, is_ordered)

        return Contender("Aether" if is_ordered else "Aether, unordered", model.launcher("screen", rows="hits"), check)

    def in_c(name: str, function: str, goal: float | None) -> Contender:
        count, who, distance = (aligned(np.zeros(1, np.int64)), *(aligned(np.zeros(OBJECTS, t)) for t in ("i8", "f8")))
        code = peer(settings, HERE / "screen" / "peers.c", "-ffast-math")[function]
        run = repeater(code, OBJECTS, pos, TARGET, threshold, count, who, distance)
        return Contender(name, run, lambda: error(who[: count[0]], distance[: count[0]], is_ordered=False), goal=goal)

    contenders = [
        in_aether(is_ordered=True),
        in_aether(is_ordered=False),
        in_c("one atomic counter", "one_counter", over_one_counter),
        in_c("compacted blocks", "compacted_blocks", 1),
    ]
    if settings.isa == "avx512":
        contenders.append(in_c("blocks with intrinsics", "compressed_blocks", 1))
    return Comparison("ns per sample", 1e-9 * OBJECTS, contenders, tolerance=1e-14)


CASES: dict[str, Case] = {
    "screen-1%": functools.partial(screen, 1, None),
    "screen-50%": functools.partial(screen, 50, 10),
}

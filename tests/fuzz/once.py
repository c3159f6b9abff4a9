"""Programs with one more kernel, which runs once."""

from loops import Groups
from syntax import Expr, Member, Stmt, Type


class Once(Groups):
    counts = ((3, 9), (5, 0), (21, 4), (37, 9))
    helpers = (("fn", 1),)
    group_weight = 0.5

    def __init__(self, random):
        super().__init__(random)
        self.program.members[self.fresh("g")] = Member("", self.any_type())
        self.program.members[self.fresh("w")] = Member("", self.any_type(0.5))
        self.program.members["seen_once"] = Member("", Type("f64"), "serialized")
        self.add_plane("s", "")

    def requests(self):
        """They come last, since nothing may use their members afterwards."""
        members = self.program.members
        swapped = self.random.choice([name for name, m in members.items() if name[0] == "g" and m.domain])
        members[f"g_twin_of_{swapped}"] = members[swapped]
        planes = [name for name, m in members.items() if m.policy and m.domain]
        wholes = [[swapped, f"g_twin_of_{swapped}"], [self.random.choice(planes)], ["rows"]]
        for names in self.random.sample(wholes, self.random.randint(0, 3)):
            s = Stmt("swap" if len(names) == 2 else "clear", tuple(Expr("whole", None, detail=name) for name in names))
            yield Stmt("if", (self.comparison(0, 0),), body=[s]) if self.chance(0.3) else s

    def main_part(self, depth):
        return self.block(depth - 1, self.random.randint(1, 3))

    def body(self, depth):
        runs_once = self.function.kind == "kernel" and not self.function.over
        return super().body(depth) + (list(self.requests()) if runs_once else [])

    def add_kernels(self, count):
        super().add_kernels(count)
        self.add_function("kernel", 3, over="")

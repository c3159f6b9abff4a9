"""Programs in which `own` is a grid, and often `other` too. Some have groups, and some uneven loops."""

from expressions import INDEX, number
from loops import Groups
from programs import LONG
from syntax import Expr, Grid, Type


class Grids(Groups):
    counts = ((0, 4), (0, 9))

    def __init__(self, random):
        super().__init__(random)
        self.program.indexes.clear()
        for domain in ["own", "other"][: random.randint(1, 2)]:
            periodic = tuple(self.chance(0.5) for _ in range(random.randint(1, 3)))
            self.program.grids[domain] = Grid(random.choice([0, 1, 1, 2, 3]), periodic)
        self.sample = Expr("name", Type("i64", len(self.program.grids["own"].periodic)), detail="i")
        self.group_weight = random.choice([0, 0, 0.5])

    def offset(self, halo, depth):
        """Within the halo, in each of the ways that the compiler knows or does not."""
        low, high, free = number("i64", -halo), number("i64", halo), self.variable(INDEX, depth)
        match self.random.choice(["constant"] * 4 + ["mod", "clamp", "choice", "hidden"]):
            case "mod":
                return Expr("-", INDEX, (Expr("mod", INDEX, (free, number("i64", 2 * halo + 1))), high))
            case "clamp":
                return Expr("min", INDEX, (Expr("max", INDEX, (free, low)), high))
            case "choice":
                return Expr("?", INDEX, (self.condition(0), low, high))
            case "hidden" if halo:
                return Expr("shr", INDEX, (free, number("i64", 63)))
        return number("i64", self.random.randint(-halo, halo))

    def coordinate(self, domain, axis, depth):
        grid, free = self.program.grids[domain], self.variable(INDEX, depth)
        if grid.periodic[axis] or self.chance(self.risk):
            return Expr("cast", INDEX, (Expr("cast", Type("i32"), (free,)),))
        shape = Expr("shape", Type("i64", len(grid.periodic)), (Expr("name", INDEX, detail=domain),))
        inside = Expr("mod", INDEX, (free, Expr("part", INDEX, (shape, number("i64", axis)))))
        return Expr("+", INDEX, (inside, number("i64", self.random.randint(-grid.halo, grid.halo))))

    def any_sample(self, name, depth):
        member = self.program.members[name]
        grid = self.program.grids.get(member.domain)
        if not grid or (len(grid.periodic) > 1 and self.chance(0.1)):
            return super().any_sample(name, depth)
        cell = Type("i64", len(grid.periodic))
        if member.domain == "own" and "i" in self.function.parameters and self.chance(0.8):
            offsets = Expr("array", cell, tuple(self.offset(grid.halo, depth - 1) for _ in grid.periodic))
            index = Expr(self.random.choice("+-") if grid.halo else "+", cell, (self.sample, offsets))
        else:
            index = Expr("array", cell, tuple(self.coordinate(member.domain, k, depth - 1) for k in range(cell.length)))
        return Expr("member", member.type, (index,), name)

    def borrowed(self, of, depth):
        names = [n for n, m in self.program.members.items() if n[0] == "g" and m.type.length == of.length]
        if names and self.chance(0.5):
            return Expr("cast", of, (self.any_sample(self.random.choice(names), depth),))
        return super().borrowed(of, depth)

    def main_part(self, depth):
        statements = self.block(depth - 1)
        if self.function.kind == "kernel" and self.chance(0.3):
            statements += self.loop(1, LONG)
        return statements + self.block(1)

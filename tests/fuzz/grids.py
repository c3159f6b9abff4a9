"""Programs in which `own` is a grid, and often `other` too. Some have groups, and some uneven loops or walls."""

from expressions import INDEX, number
from loops import Groups
from programs import LONG
from reference import GHOSTS
from syntax import Expr, Grid, Stmt, Type, apply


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

    def shape(self, domain):
        return Expr(
            "shape", Type("i64", len(self.program.grids[domain].periodic)), (Expr("whole", None, detail=domain),)
        )

    def coordinate(self, domain, axis, depth):
        grid, free = self.program.grids[domain], self.variable(INDEX, depth)
        if grid.periodic[axis] or self.chance(self.risk):
            return free.to("i32").to("i64")
        inside = Expr("mod", INDEX, (free, Expr("part", INDEX, (self.shape(domain), number("i64", axis)))))
        return Expr("+", INDEX, (inside, number("i64", self.random.randint(-grid.halo, grid.halo))))

    def any_sample(self, name, depth):
        member = self.program.members[name]
        grid = self.program.grids.get(member.domain)
        if not grid or (len(grid.periodic) > 1 and self.chance(0.1)):
            return super().any_sample(name, depth)
        cell = Type("i64", len(grid.periodic))
        if member.domain == "own" and self.function.over and self.chance(0.8):
            offsets = Expr("array", cell, tuple(self.offset(grid.halo, depth - 1) for _ in grid.periodic))
            index = Expr(self.random.choice("+-") if grid.halo else "+", cell, (self.sample, offsets))
            if self.function.over == GHOSTS:
                margin = self.random.choice([0, 0, grid.halo])
                last = apply("+", self.shape("own"), number("i64", margin - 1))
                index = apply("clip", index, number("i64", -margin), last)
        else:
            index = Expr("array", cell, tuple(self.coordinate(member.domain, k, depth - 1) for k in range(cell.length)))
        return Expr("member", member.type, (index,), name)

    def borrowed(self, of, depth):
        names = [n for n, m in self.program.members.items() if n[0] == "g" and m.type.length == of.length]
        if names and self.chance(0.5):
            return Expr("cast", of, (self.any_sample(self.random.choice(names), depth),))
        return super().borrowed(of, depth)

    def walls(self):
        """Sets the ghosts of a field that the other kernels read."""
        unused = self.program.unused_members()
        fields = [e for e in self.own_members("g") if e.detail not in unused]
        self.outputs, self.group_weight = "xu", 0
        statements = self.block(1)
        for place in self.random.sample(fields, min(2, len(fields))):
            source = self.any_sample(place.detail, 1) if self.chance(0.6) else self.expr(place.type, 2)
            statements.append(Stmt("=", (place, source)))
        return statements

    def main_part(self, depth):
        if self.function.over == GHOSTS:
            return self.walls()
        statements = self.block(depth - 1)
        if self.function.kind == "kernel" and self.chance(0.3):
            statements += self.loop(1, LONG)
        return statements + self.block(1)

    def add_kernels(self, count):
        super().add_kernels(count)
        grid = self.program.grids["own"]
        if grid.halo and not all(grid.periodic):
            self.add_function("kernel", 1, GHOSTS)

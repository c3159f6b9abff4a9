"""Programs built around the loops that the compiler treats specially."""

from expressions import BOOL, FIRST_PARAM, number
from programs import LONG, Generator
from syntax import Expr, Member, Stmt, Type, statements_reached

REAL = Type("f64")


class Visits(Generator):
    """Adds loops over domains and indexes, and removal."""

    def __init__(self, random):
        super().__init__(random)
        for domain in "own", "other":
            self.program.members[f"g_{domain}_key"] = Member(domain, Type(random.choice(["i32", "i64", "u32"])))
            self.program.indexes[f"{domain}_index"] = f"g_{domain}_key"

    def visit_of(self, domain, key, body):
        """Of one bucket, if there is a key."""
        s = Stmt("for", (key,), over=f"{domain}_index") if key else Stmt("for", over=domain)
        in_scope, tested, grid = len(self.readable), len(self.conditions), self.program.grids.get(domain)
        sample = self.declare("j" if grid else "k", Type("i64", len(grid.periodic) if grid else 0))
        members = {name: m for name, m in self.program.members.items() if m.domain == domain and name[0] == "g"}
        self.readable += [Expr("member", m.type, (sample,), name) for name, m in members.items()]
        self.loops += 1
        s.name, s.body = sample.detail, body(sample)
        self.loops -= 1
        del self.readable[in_scope:], self.conditions[tested:]
        return [s]

    def visit(self, depth, body=None):
        domain, key = self.random.choice(["other", "other", "other", "own"] if depth < 1 else ["other"]), None
        if self.program.indexes and self.chance(0.15 if body else 0.5):
            key = self.own("g_own_key") if self.function.over and self.chance(0.4) else self.bound(self.integer(), 6)
        return self.visit_of(domain, key, lambda _: body() if body else self.block(depth))

    def removal(self, _):
        return [Stmt("if", (self.condition(1),), body=[Stmt("remove", (self.sample,))])]

    def weights(self, depth):
        may_remove = self.function.kind == "kernel" and self.function.over == "own" and "own" not in self.program.grids
        return super().weights(depth) | {"visit": 0.7 * (depth > 0 and not self.loops), "removal": 0.4 * may_remove}


class Groups(Visits):
    """Inside a group's loop, `sums` are the outer variables that it may add to, and that it cannot read."""

    counts = ((1, 70), (3, 9), (3, 0), (5, 37), (11, 4), (21, 4))
    group_weight = 3

    def __init__(self, random):
        super().__init__(random)
        self.sums, self.outer, self.group_loops = None, [], 0

    def assignment(self):
        if self.sums is None:
            return super().assignment()
        inner = [e for e in self.readable if e.detail[0] == "v" and e not in self.outer]
        planes = self.own_members("s") if self.function.kind != "fn" else []
        targets = inner + 2 * self.sums + planes
        if not targets:
            return self.declaration("var")
        root = self.random.choice(targets)
        if root in planes:
            return self.addition(root)
        place = self.part_of(root)
        kinds = ["="] if root.type.scalar == "bool" else ["+=", "-="] + ["=", "*="] * (root in inner)
        return [Stmt(self.random.choice(kinds), (place, self.expr(place.type, self.random.randint(0, 2))))]

    def leaving(self):
        if self.sums is None:
            return super().leaving()
        return Stmt(self.random.choice(["continue", "break"]) if self.loops > self.group_loops else "continue")

    def group(self, depth):
        size = self.random.choice([2, 4, 8, 8, 16, 32, 32, 64, 256, 1024])
        before = self.readable, self.callable, self.conditions
        outer = [e for e in self.readable if e.detail[0] == "v"]
        sums = [e for e in outer if e.type.scalar != "bool" and self.chance(0.7)]
        self.readable = [e for e in self.readable if e not in sums and e.detail[0] != "s"]
        self.callable = [f for f in self.callable if not any(s.group for s in statements_reached(self.program, f.body))]
        self.conditions, self.sums, self.outer, self.group_loops = [], sums, outer, self.loops + 1
        if not self.loops and self.chance(0.4):
            (s,) = self.visit(depth)
        else:
            of = self.integer()
            first = number(of.scalar, 0) if self.chance(0.6) else self.bound(of, 3)
            most = 4 if self.loops or self.function.kind != "kernel" else self.random.choice([9, 20, 70])
            (s,) = self.counted((first, self.bound(of, most)), lambda: self.block(depth))
        s.group = size
        (self.readable, self.callable, self.conditions), self.sums = before, None
        return [s]

    def weights(self, depth):
        if self.sums is not None:
            return super().weights(depth) | {"removal": 0}
        return super().weights(depth) | {"group": self.group_weight * (depth > 0 and self.loops < 2)}

    def main_part(self, depth):
        if self.function.kind != "kernel":
            return self.block(depth - 1)
        return self.block(depth - 1) + self.group(depth - 1) + self.block(1)


class Uneven(Visits):
    """Each kernel has a long loop whose lanes can usually be refilled, so ordered rows are appended only after it."""

    counts = ((3, 4), (21, 9), (37, 4), (70, 4), (70, 9), (139, 4))

    def weights(self, depth):
        weights = super().weights(depth)
        return weights | {"visit": 0, "removal": weights["removal"] * (not self.loops)}

    def main_part(self, depth):
        self.outputs = "xu"
        if self.function.kind != "kernel":
            return self.block(depth - 1)
        statements = self.block(1)
        tested, in_scope = len(self.conditions), len(self.readable)
        guard = self.branch_condition() if self.chance(0.3) else None
        loop = self.loop(self.random.randint(1, 2), LONG + self.random.randrange(10))
        if guard:
            del self.conditions[tested:], self.readable[in_scope:]
        statements += [Stmt("if", (guard,), body=loop)] if guard else loop
        self.outputs = "xru"
        return statements + self.block(1)


class Pairs(Visits):
    """Each kernel has a straight loop with roots and quotients, which a CPU pipelines and a GPU tiles."""

    counts = ((3, 300), (21, 0), (21, 1), (21, 2), (21, 3), (37, 9), (70, 4))

    def __init__(self, random):
        super().__init__(random)
        self.scalars[1] = "f64"
        for name in "g_x", "g_y":
            self.program.members[name] = Member("other", REAL)

    def fixed(self):
        """A number that no trip passes on to the next."""
        everything = self.readable
        self.readable = [e for e in everything if e.detail[0] in "gkpT"]
        callable_before, self.callable = self.callable, []
        e = self.expr(REAL, self.random.randint(0, 2))
        self.readable, self.callable = everything, callable_before
        return e

    def interaction(self):
        own = self.random.choice([e for e in self.own_members("g") if e.type == REAL])
        e = Expr("-", REAL, (own, self.fixed().to("f64")))
        e = Expr("sqrt", REAL, (Expr("abs", REAL, (e,)),))
        for op in self.random.choices(["/", "/", "sqrt", "+"], k=self.random.randint(0, 2)):
            e = Expr(op, REAL, (e,) if op == "sqrt" else (self.fixed().to("f64"), e))
        if self.chance(0.7):
            e = Expr("?", REAL, (Expr("<", BOOL, (Expr("abs", REAL, (e,)), number("f64", 1e9))), e, number("f64", 1)))
        statements = [*self.named(e), Stmt("+=", (self.seen(), self.readable[-1]))]
        return statements + (self.block(0, 1) if self.chance(0.4) else [])

    def pairs(self, _):
        if self.chance(0.6):
            return self.visit(1, body=self.interaction)
        of = self.integer()
        bounds = tuple(self.uniformly(of, most) for most in (self.random.choice([0, 0, 3]), 9))
        return self.counted(bounds, self.interaction)

    def uniformly(self, of, most):
        if not most:
            return number(of.scalar, 0)
        return Expr("mod", of, (FIRST_PARAM.to(of.scalar), number(of.scalar, most + 1)))

    def weights(self, depth):
        return super().weights(depth) | {
            "visit": 0,
            "pairs": 2 * (self.function.kind == "kernel" and self.loops < 2 and depth > 0),
        }

    def main_part(self, depth):
        if self.function.kind != "kernel":
            return self.block(depth - 1)
        return self.block(2) + self.pairs(0) + self.block(1)

"""Programs that read other samples as meshes, tables and particle codes do."""

from expressions import number
from formulas import Formulas
from inputs import random_value
from loops import Visits
from syntax import Expr, Member, Stmt, Type, apply, count_of


class Gathers(Formulas):
    """Each look-up reads a few sources around one index, which is guarded in one of several ways, or not at all."""

    counts = ((1, 4), (5, 9), (16, 17), (32, 40), (33, 33), (64, 70), (70, 9), (131, 150), (300, 3), (300, 310), (9, 0))
    wildness = 0.1

    def __init__(self, random):
        super().__init__(random)
        self.functions, self.risk = [], 0
        for domain in "own", "other":
            self.program.members[self.fresh("g")] = Member(domain, Type("f64", random.choice([3, 4])))
            self.program.members[self.fresh("g")] = Member(domain, Type(random.choice(["i32", "i64", "bool"])))
        self.program.members["g_links_other"] = Member("own", Type("i32", 4))

    def sources(self):
        """The domain whose links suit them, their extent, and how to read each at an index."""
        domain = self.random.choice(["own", "other", "other"])
        if self.chance(0.8):
            members = {name: self.program.members[name] for name in self.program.members_of(domain) if name[0] == "g"}
            names = self.random.sample(list(members), self.random.randint(1, 3))
            return domain, count_of(domain), [lambda j, n=n: Expr("member", members[n].type, (j,), n) for n in names]
        of = Type(self.random.choice(self.scalars), self.random.choice([4, 8, 16, 17, 32, 40]))
        table = Expr("name", of, detail=self.fresh("T"))
        self.program.tables[table.detail] = self.constant(of, random_value(self.random, of))
        return domain, number("i64", of.length), [lambda j: Expr("part", Type(of.scalar), (table, j))]

    def look_up(self):
        domain, extent, readers = self.sources()
        index, steps = self.regular_index(domain), self.random.choice([[0], [0], [0, 1], [0, 1], [-1, 0, 1], [1, 0, 2]])
        first, last = number("i64", -min(steps)), apply("-", extent, number("i64", 1 + max(steps)))
        guard = self.random.choice(["none", "none", "if", "if", "clip", "float"])
        if guard == "clip":
            index = apply("clip", index, first.to(index.type.scalar), last.to(index.type.scalar))
        elif guard == "float":
            real = self.random.choice(["f32", "f64"])
            place = apply("+", index.to(real), self.leaf(Type(real))) if self.chance(0.5) else index.to(real)
            index = apply("clip", place, first.to(real), last.to(real)).to(index.type.scalar)
        j = Expr("name", index.type, detail=self.fresh("l"))
        places = [apply("+" if step > 0 else "-", j, number(j.type.scalar, abs(step))) if step else j for step in steps]
        uses = [s for read in readers for place in places for s in self.use(read(place))]
        if guard == "if":
            uses = [
                Stmt("if", (apply("&&", apply(">=", j.to("i64"), first), apply("<=", j.to("i64"), last)),), body=uses)
            ]
        return [Stmt("let", (self.not_constant(index),), j.detail), *uses]

    def use(self, value):
        if not self.loops:
            return self.result(value)
        name, of = self.fresh("w"), Type("i32", value.type.length) if value.type.scalar == "bool" else value.type
        self.program.members[name] = Member("own", of)
        return [Stmt("+=", (self.own(name), value.to(of.scalar)))]

    def repeated(self):
        of = Type(self.random.choice(["i32", "i64"]))
        nearly_all = apply("+", count_of("other"), number("i64", self.random.randint(-1, 1)))
        end = self.random.choice(
            [number("i64", 4), number("i64", 4), self.bound(of, 5), apply("min", nearly_all, number("i64", 18))]
        )
        first = self.bound(of, 2) if self.chance(0.2) else number(of.scalar, 0)
        return self.counted((first, end.to(of.scalar)), lambda: self.nested(0.15))

    def nested(self, chance_of_loop):
        statements = self.repeated() if self.chance(chance_of_loop) and self.loops < 2 else self.look_up()
        if self.chance(0.15):
            statements += self.production()
        return [Stmt("if", (self.condition(1),), body=statements)] if self.chance(0.25) else statements

    def body(self, _):
        self.readable = [e for e in self.readable if e.detail[0] not in "ws"]
        return [s for _ in range(self.random.randint(1, 3)) for s in self.nested(0.4)]


class Walks(Gathers):
    """Each sample sums its own stretch of an array, as in a sparse matrix."""

    def step(self, readers, of):
        counter = next(e for e in reversed(self.readable) if e.detail[0] == "k")
        link = Expr("member", Type("i32"), (counter,), "g_other_link")
        values = [read(link if self.chance(0.3) else counter) for read in readers]
        uses = [s for value in values for s in self.use(value)]
        return [Stmt("if", (apply("<", link.to(of.scalar), counter),), body=uses)] if self.chance(0.3) else uses

    def body(self, _):
        self.program.members["g_other_link"] = Member("other", Type("i32"))
        members, of = self.program.members, Type(self.random.choice(["i32", "i64"]))
        names = self.random.sample([name for name in self.program.members_of("other") if name[0] == "g"], 2)
        readers = [lambda j, n=n: Expr("member", members[n].type, (j,), n) for n in names]
        first = self.regular_index("other").to(of.scalar)
        end = apply("+", first, self.bound(of, 4))
        end = apply("min", end, count_of("other").to(of.scalar)) if self.chance(0.7) else end
        return self.counted((first, end), lambda: self.step(readers, of))


class Neighbours(Visits):
    """Each kernel sums over the near samples of the buckets around its own."""

    counts = ((3, 4), (16, 9), (21, 0), (37, 30), (64, 9), (70, 70), (139, 40))
    helpers = ()

    def __init__(self, random):
        super().__init__(random)
        self.real = Type(random.choice(["f32", "f64", "f64"]), random.choice([0, 3, 3]))
        self.scalars[1], self.lengths[0] = self.real.scalar, 3
        for domain in "own", "other":
            self.program.members[f"g_{domain}_place"] = Member(domain, self.real)

    def interaction(self, domain, j):
        scalar = Type(self.real.scalar)
        there = Expr("member", self.real, (j,), f"g_{domain}_place")
        statements = self.named(apply("-", there, self.own("g_own_place")))
        gap = self.readable[-1]
        statements += self.named(Expr("norm2", scalar, (gap,)) if gap.type.length else apply("*", gap, gap))
        square = self.readable[-1]
        is_near = apply("<", square, number(scalar.scalar, self.random.choice([0.01, 4, 30, 1e6])))
        if self.chance(0.4):
            is_near = apply("&&", apply("!=", j.to("i64"), self.sample.to("i64")), is_near)
        term = self.random.choice([gap, apply("sqrt", square), apply("/", gap, apply("sqrt", square))])
        total = self.random.choice([e for e in self.readable if e.detail[0] == "v" and e.type == self.real])
        sums = [Stmt("+=", (total, apply("*", term, self.expr(scalar, 1)) if self.chance(0.5) else term))]
        sums += [Stmt("+=", (self.seen(), square.to("f64")))] * self.chance(0.3)
        sums += self.block(1, 1) if self.chance(0.4) else []
        if self.chance(0.25):
            return [*statements, Stmt("if", (apply("!", is_near),), body=[Stmt("continue")]), *sums]
        return statements + ([Stmt("if", (is_near,), body=sums)] if self.chance(0.85) else sums)

    def bucket(self):
        domain, key = self.random.choice(["own", "own", "other"]), self.own("g_own_key")
        for counter in (e for e in self.readable if e.detail[0] == "k"):
            key = apply("+", key.to(counter.type.scalar), counter)
        return self.visit_of(domain, key, lambda j: self.interaction(domain, j))

    def around(self):
        if self.loops == 2 or self.chance(0.3 + 0.4 * self.loops):
            statements = self.bucket()
        else:
            of = Type(self.random.choice(["i32", "i64"]))
            ends = (number(of.scalar, -1), number(of.scalar, 2) if self.chance(0.5) else self.bound(of, 2))
            statements = self.counted(ends, self.around)
        return [Stmt("if", (self.condition(1),), body=statements)] if self.chance(0.2) else statements

    def main_part(self, _):
        total, name = self.declare("v", self.real), self.fresh("w")
        statements = [Stmt("var", (self.constant(self.real, [0.0] * 3 if self.real.length else 0.0),), total.detail)]
        statements += self.around() + (self.around() if self.chance(0.2) else [])
        self.program.members[name] = Member("own", self.real)
        return [*statements, Stmt("=", (self.own(name), total))]

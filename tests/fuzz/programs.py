"""Random programs that obey the race rules and always end.

A name's first letter is its role: p param, T table, g member that is only read and may be gathered, w written field,
s plane used at the sample's own index, x plane that is scattered into, r field of appended rows, k loop counter,
v variable that may be assigned, d value that may be differentiated by, and anything else a value that stays as it is.
"""

import itertools

from expressions import BOOL, INDEX, Expressions, number, random_value
from scalars import FORMATS
from syntax import Expr, Function, Member, Program, Stmt, Type

LONG = 10  # trips
SUMS = ("serialized", "compensated", "atomic", "reproducible")


def needs_whole_terms(name, member):
    if member.type.scalar not in FORMATS or member.policy not in SUMS:
        return False
    return bool(member.domain) if member.policy == "reproducible" else name[0] == "x"


class Generator(Expressions):
    counts = ((3, 4), (3, 150), (21, 9), (21, 0), (37, 4), (70, 150), (139, 9), (0, 4))  # of `own` and `other`

    def __init__(self, random):
        super().__init__(random, Program())
        self.productivity = random.choice([0, 1, 4])
        self.serial = itertools.count()
        self.function, self.loops, self.conditions = None, 0, []
        self.outputs = "xr"

    def fresh(self, role):
        return f"{role}{next(self.serial)}"

    def declare(self, role, of):
        self.readable.append(Expr("name", of, detail=self.fresh(role)))
        return self.readable[-1]

    def own(self, name):
        return Expr("member", self.program.members[name].type, (self.sample,), name)

    def part_of(self, whole):
        length, scalar = whole.type.length, whole.type.scalar
        if length and self.chance(0.6):
            return Expr("part", Type(scalar), (whole, self.index(length, 1)))
        if length > self.lengths[0] and self.chance(0.5):
            return Expr(
                "slice", Type(scalar, self.lengths[0]), (whole,), self.random.randint(0, length - self.lengths[0])
            )
        return whole

    def addition(self, root):
        """A float sum whose order or rounding is left open gets whole terms, which f64 adds exactly."""
        member, place = self.program.members[root.detail], self.part_of(root)
        of = Type(place.type.scalar) if self.chance(0.2) else place.type
        term = self.expr(of, self.random.randint(0, 3))
        if needs_whole_terms(root.detail, member):
            term = Expr("cast", of, (Expr("cast", Type("i32", of.length), (term,)),))
        kinds = ["accumulate", "+=", "+=", "-="] if member.policy in SUMS else ["accumulate"]
        return [Stmt(self.random.choice(kinds), (place, term))]

    def own_members(self, roles):
        return [self.own(name) for name, m in self.program.members.items() if m.domain == "own" and name[0] in roles]

    def assignment(self):
        targets = [e for e in self.readable if e.detail[0] == "v"] * 2
        root = self.random.choice(
            targets + self.own_members({"fn": "", "term": "s", "kernel": "sw"}[self.function.kind])
        )
        if root.detail[0] == "s":
            clears = self.function.kind == "kernel" and self.chance(0.15)
            return [Stmt("clear", (self.part_of(root),))] if clears else self.addition(root)
        place = self.part_of(root)
        ops = ["="] if place.type.scalar == "bool" else ["=", "=", "+=", "+=", "-=", "*="]
        of = Type(place.type.scalar) if self.chance(0.2) else place.type
        return [Stmt(self.random.choice(ops), (place, self.expr(of, self.random.randint(0, 3))))]

    def production(self):
        """Output that leaves the sample."""
        members = self.program.members
        name = self.random.choice([name for name in members if name[0] in self.outputs])
        domain = members[name].domain
        if name[0] == "x":
            return self.addition(self.own(name) if domain == "own" and self.chance(0.3) else self.any_sample(name, 1))
        columns = tuple(column for column, member in members.items() if member.domain == domain)
        return [
            Stmt("append", tuple(self.expr(members[column].type, 1) for column in columns), domain, columns=columns)
        ]

    def declaration(self, kind):
        value = self.sometimes_uniform(lambda: self.expr(self.any_type(), self.random.randint(0, 2)))
        return [Stmt(kind, (value,), self.declare(kind[0], value.type).detail)]

    def branch_condition(self):
        """Often one that was tested before, which invites the compiler to simplify."""
        if self.conditions and self.chance(0.25):
            earlier = self.random.choice(self.conditions)
            return Expr("!", BOOL, (earlier,)) if self.chance(0.5) else earlier
        self.conditions.append(self.condition(1))
        return self.conditions[-1]

    def leaving(self):
        kind = self.random.choice(["break", "break", "continue", "continue", "return"] if self.loops else ["return"])
        return Stmt(kind, (self.expr(self.function.result, 1),) if kind == "return" and self.function.result else ())

    def block(self, depth, size=None):
        in_scope, tested = len(self.readable), len(self.conditions)
        block = [s for _ in range(size or self.random.randint(1, 3)) for s in self.statements(depth)]
        del self.readable[in_scope:], self.conditions[tested:]
        return block

    def branch(self, depth):
        s = Stmt("if", (self.branch_condition(),), body=self.block(depth))
        if self.chance(0.5):
            s.otherwise = self.branch(depth - 1) if depth > 0 and self.chance(0.4) else self.block(depth)
        for block in s.body, s.otherwise:
            if self.chance(0.2 if self.loops else 0.1):
                block.append(self.leaving())
        return [s]

    def bound(self, of, most):
        if most < LONG and self.chance(0.45):
            return number(of.scalar, self.random.randint(most // 2, most))
        e = self.sometimes_uniform(lambda: self.variable(of, 1))
        if most >= LONG and self.chance(0.8):
            e = Expr("+", of, (e, Expr("cast", of, (Expr("member", INDEX, (self.sample,), "g_length"),))))
        return Expr("mod", of, (e, number(of.scalar, most + 1)))

    def loop(self, depth, most=4):
        self.loops += 1
        if self.chance(0.7):
            of = self.integer()
            first = number(of.scalar, 0) if self.chance(0.6) else self.bound(of, 2)
            end = number(of.scalar, 66) if self.loops == 1 and depth == 0 and self.chance(0.1) else self.bound(of, most)
            counter = self.declare("k", of)
            statements = [Stmt("for", (first, end), counter.detail, self.block(depth))]
            self.readable.remove(counter)
        else:
            start = Stmt("var", (self.bound(INDEX, most),))
            fuel = self.declare("fuel", INDEX)
            start.name, has_fuel = fuel.detail, Expr(">", BOOL, (fuel, number("i64", 0)))
            burn = [Stmt("-=", (fuel, number("i64", 1)), ends_a_loop=True)]
            condition = Expr("&&", BOOL, (self.condition(2), has_fuel)) if self.chance(0.5) else has_fuel
            if self.chance(0.25):
                burn.insert(
                    0,
                    Stmt(
                        "if", (Expr("!", BOOL, (condition,)),), body=[Stmt("break", ends_a_loop=True)], ends_a_loop=True
                    ),
                )
                condition = number("bool", 1)
            statements = [start, Stmt("while", (condition,), body=burn + self.block(depth))]
        self.loops -= 1
        return statements

    def weights(self, depth):
        """Of each kind of statement. A subclass may add the names of methods that take a depth."""
        has_terms = any(f.kind == "term" for f in self.callable)
        weights = {"assign": 10, "let": 1.5, "var": 1.5, "leave": 2 if self.loops else 0.5, "assert": 8 * self.risk}
        weights |= {"if": 6 * (depth > 0), "loop": 3 * (depth > 0 and self.loops < 2), "term": 2 * has_terms}
        weights["produce"] = self.productivity * (self.function.kind != "fn")
        weights["assign"] /= 2 if self.style == "branchy" and depth > 0 else 1
        return weights

    def statements(self, depth):
        weights = self.weights(depth)
        match self.random.choices(list(weights), list(weights.values()))[0]:
            case "assign":
                return self.assignment()
            case "produce":
                return self.production()
            case "if":
                return self.branch(depth - 1)
            case "loop":
                return self.loop(depth - 1)
            case "leave":
                return [Stmt("if", (self.branch_condition(),), body=[self.leaving()])]
            case "assert":
                return [Stmt("assert", (Expr("||", BOOL, (self.condition(1), self.condition(1))),))]
            case "term":
                term = self.random.choice([f for f in self.callable if f.kind == "term"])
                return [Stmt("call", (self.call(term, 1),))]
            case "let" | "var" as kind:
                return self.declaration(kind)
            case method:
                return getattr(self, method)(depth - 1)

    def main_part(self, depth):
        return self.block(depth, self.random.randint(2, 4))

    def observe(self, variable):
        """Makes a variable's last value show in the results."""
        total = Expr("cast", Type("f64", variable.type.length), (variable,))
        return Expr("sum", Type("f64"), (total,)) if variable.type.length else total

    def add_function(self, kind, depth):
        program, random = self.program, self.random
        parameters = {"i": self.sample.type} if kind != "fn" or self.chance(0.3) else {}
        parameters |= {self.fresh("a"): self.any_type() for _ in range(0 if kind == "kernel" else random.randint(1, 2))}
        result = self.any_type() if kind == "fn" else None
        self.function = f = Function(kind, self.fresh(kind), parameters, result)

        visible = program.params | {name: table.type for name, table in program.tables.items()}
        self.readable = [Expr("name", of, detail=name) for name, of in (visible | parameters).items()]
        if "i" in parameters:
            self.readable += self.own_members("gws" if kind == "kernel" else "gw")
        self.callable = [
            callee
            for callee in program.functions.values()
            if callee.kind in ("fn", "fn" if kind == "fn" else "term")
            and ("i" in parameters or "i" not in callee.parameters)
        ]
        self.conditions = []
        f.body = self.declaration("var") + self.declaration("var")
        first, second = self.readable[-2:]
        f.body += self.main_part(depth)
        seen = Expr("+", Type("f64"), (self.observe(first), self.observe(second)))
        if result and self.style == "calls":
            for _ in range(40):
                seen = Expr("/", Type("f64"), (seen, number("f64", 1.01)))
        if result:
            value = self.expr(result, 1)
            kept = Expr("cast", Type(result.scalar), (seen,))
            f.body.append(Stmt("return", (Expr("!=" if result.scalar == "bool" else "-", result, (value, kept)),)))
        else:
            f.body.append(Stmt("+=", (self.own("seen"), seen)))
            for callee in self.callable * (2 if self.style == "calls" else 1):
                if callee.result:
                    f.body.append(Stmt("+=", (self.own("seen"), self.observe(self.call(callee, 0)))))
        program.functions[f.name] = f

    def add_plane(self, role, domain):
        of = self.any_type(0.4)
        if of.scalar == "bool":
            policies = ["any"]
        elif of.scalar not in FORMATS:
            policies = ["atomic", "atomic", "min", "max"]
        else:
            sums = ["compensated", "compensated", "atomic"] if role == "s" or of.scalar == "f64" else []
            policies = [*sums, "reproducible", "reproducible", "min", "max", "min_abs"]
        policies += ["serialized"] * (role == "s" and of.scalar != "bool")
        self.program.members[self.fresh(role)] = Member(domain, of, self.random.choice(policies))

    def generate(self, kernels=6):
        program, random = self.program, self.random
        program.params = {self.fresh("p"): of for of in [INDEX, *map(Type, self.scalars), self.any_type(1)]}
        table = self.any_type(1)
        items = [Expr("number", Type(table.scalar), detail=value) for value in random_value(random, table, self.tame)]
        program.tables[self.fresh("T")] = Expr("array", table, tuple(items))

        for of in [*map(Type, self.scalars), self.any_type(1)]:
            program.members[self.fresh("g")] = Member("own", of)
        program.members["g_length"] = Member("own", INDEX)
        for _ in range(3):
            program.members[self.fresh("g")] = Member("other", self.any_type())
            program.members[self.fresh("w")] = Member("own", self.any_type(0.4))
            self.add_plane("s", "own")
        program.members[self.fresh("g")] = Member("", self.any_type())
        for domain in "own", "other", "other", "", "":
            self.add_plane("x", domain)
        for domain in "rows", "rows", "more_rows":
            program.members[self.fresh("r")] = Member(domain, self.any_type(0.1))
        program.members["seen"] = Member("own", Type("f64"), "serialized")

        for kind, depth in [("fn", 2), ("fn", 3), ("term", 2)] + [("kernel", 3)] * kernels:
            self.add_function(kind, depth + (self.style == "branchy"))

"""Random programs that obey the race rules and always end.

A name's first letter is its role: p param, T table, g member that is only read and may be gathered, w written field,
s plane used at the sample's own index, x plane that is scattered into, r field of appended rows, u field of unordered
rows, k loop counter, v variable that may be assigned, d value that may be differentiated by, and anything else a value
that stays as it is. A member with "key" in its name is an index's key, and a "link" indexes the domain that ends
its name.
"""

import itertools

from expressions import BOOL, FIRST_PARAM, INDEX, Expressions, number
from inputs import random_value
from scalars import FORMATS
from syntax import SUMS, Expr, Function, Member, Program, Stmt, Type

LONG = 10  # trips


class Generator(Expressions):
    counts = ((3, 4), (3, 150), (21, 9), (21, 0), (37, 4), (70, 150), (139, 9), (0, 4))  # of `own` and `other`
    helpers = (("fn", 2), ("fn", 3), ("term", 2))  # and their depths

    def __init__(self, random):
        super().__init__(random, Program())
        self.productivity = random.choice([0, 1, 4])
        self.serial = itertools.count(1)
        self.function, self.loops, self.conditions = None, 0, []
        self.outputs = "xru"

    def fresh(self, role):
        return f"{role}{next(self.serial)}"

    def declare(self, role, of):
        self.readable.append(Expr("name", of, detail=self.fresh(role)))
        return self.readable[-1]

    def named(self, value, kind="let"):
        return [Stmt(kind, (value,), self.declare(kind[0], value.type).detail)]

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
        member, place = self.program.members[root.detail], self.part_of(root)
        of = Type(place.type.scalar) if self.chance(0.2) else place.type
        term = self.expr(of, self.random.randint(0, 3))
        if member.needs_whole_terms(root.detail):
            term = term.to("i32").to(of.scalar)
        kinds = ["accumulate", "+=", "+=", "-="] if member.policy in SUMS else ["accumulate"]
        return [Stmt(self.random.choice(kinds), (place, term))]

    def own_members(self, roles):
        return [self.own(name) for name in self.program.members_of(self.function.over and "own") if name[0] in roles]

    def seen(self):
        return self.own("seen" if self.function.over else "seen_once")

    def assignment(self):
        targets = [e for e in self.readable if e.detail[0] == "v"] * 2
        roles = {"fn": "", "term": "s", "kernel": "sw" if self.function.over else "swg"}[self.function.kind]
        root = self.random.choice(targets + self.own_members(roles))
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
            is_own = domain == self.function.over and self.chance(0.3)
            return self.addition(self.own(name) if is_own else self.any_sample(name, 1))
        columns = tuple(self.program.members_of(domain))
        return [
            Stmt("append", tuple(self.expr(members[column].type, 1) for column in columns), domain, columns=columns)
        ]

    def declaration(self, kind):
        return self.named(self.sometimes_uniform(lambda: self.expr(self.any_type(), self.random.randint(0, 2))), kind)

    def assertion(self):
        return [Stmt("assert", (Expr("||", BOOL, (self.condition(1), self.condition(1))),))]

    def departure(self):
        return [Stmt("if", (self.branch_condition(),), body=[self.leaving()])]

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
        if most >= LONG and self.function.over and self.chance(0.8):
            e = Expr("+", of, (e, self.own("g_length").to(of.scalar)))
        return Expr("mod", of, (e, number(of.scalar, most + 1)))

    def counted(self, bounds, body):
        in_scope, tested = len(self.readable), len(self.conditions)
        counter = self.declare("k", bounds[1].type)
        self.loops += 1
        s = Stmt("for", bounds, counter.detail, body())
        self.loops -= 1
        del self.readable[in_scope:], self.conditions[tested:]
        return [s]

    def loop(self, depth, most=4):
        if self.chance(0.7):
            of = self.integer()
            first = number(of.scalar, 0) if self.chance(0.6) else self.bound(of, 2)
            end = number(of.scalar, 66) if not self.loops and depth == 0 and self.chance(0.1) else self.bound(of, most)
            return self.counted((first, end), lambda: self.block(depth))
        start = Stmt("var", (self.bound(INDEX, most),))
        fuel = self.declare("fuel", INDEX)
        start.name, has_fuel = fuel.detail, Expr(">", BOOL, (fuel, number("i64", 0)))
        burn = [Stmt("-=", (fuel, number("i64", 1)), ends_a_loop=True)]
        condition = Expr("&&", BOOL, (self.condition(2), has_fuel)) if self.chance(0.5) else has_fuel
        if self.chance(0.25):
            leave = [Stmt("break", ends_a_loop=True)]
            burn.insert(0, Stmt("if", (Expr("!", BOOL, (condition,)),), body=leave, ends_a_loop=True))
            condition = number("bool", 1)
        self.loops += 1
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
                return self.departure()
            case "assert":
                return self.assertion()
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
        total = variable.to("f64")
        return Expr("sum", Type("f64"), (total,)) if variable.type.length else total

    def body(self, depth):
        statements = self.declaration("var") + self.declaration("var")
        (first, second), result = self.readable[-2:], self.function.result
        statements += self.main_part(depth)
        seen = Expr("+", Type("f64"), (self.observe(first), self.observe(second)))
        if not result:
            callees = [f for f in self.callable if f.result] * (2 if self.style == "calls" else 1)
            terms = [seen, *(self.observe(self.call(callee, 0)) for callee in callees)]
            return statements + [Stmt("+=", (self.seen(), term)) for term in terms]
        for _ in range(40 if self.style == "calls" else 0):
            seen = Expr("/", Type("f64"), (seen, number("f64", 1.01)))
        value = Expr("!=" if result.scalar == "bool" else "-", result, (self.expr(result, 1), seen.to(result.scalar)))
        return [*statements, Stmt("return", (value,))]

    def add_function(self, kind, depth, over="own"):
        program, random = self.program, self.random
        parameters = {"i": self.sample.type} if over else {}
        parameters |= {self.fresh("a"): self.any_type() for _ in range(0 if kind == "kernel" else random.randint(1, 2))}
        self.function = f = Function(
            kind, self.fresh(kind), parameters, self.any_type() if kind == "fn" else None, over
        )

        visible = program.params | {name: table.type for name, table in program.tables.items()}
        self.readable = [Expr("name", of, detail=name) for name, of in (visible | parameters).items()]
        self.readable += self.own_members("gws" if kind == "kernel" else "gw" if over else "")
        self.callable = [
            callee
            for callee in program.functions.values()
            if callee.kind in ("fn", "fn" if kind == "fn" else "term") and callee.over in ("", over)
        ]
        self.conditions = []
        f.body = self.body(depth + (self.style == "branchy"))
        program.functions[f.name] = f

    def add_kernels(self, count):
        for _ in range(count):
            self.add_function("kernel", 3)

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

    def generate(self, kernels):
        program, random = self.program, self.random
        program.params = {FIRST_PARAM.detail: INDEX}
        program.params |= {self.fresh("p"): of for of in [*map(Type, self.scalars), self.any_type(1)]}
        table = self.any_type(1)
        program.tables[self.fresh("T")] = self.constant(table, random_value(random, table, self.tame))

        for of in [*map(Type, self.scalars), self.any_type(1)]:
            program.members[self.fresh("g")] = Member("own", of)
        program.members["g_length"] = Member("own", INDEX)
        for k, domain in enumerate(["own", "other", "other"]):
            program.members[f"g_link{k}_{domain}"] = Member("own", Type(random.choice(["i32", "i32", "i64", "u32"])))
            program.members[self.fresh("g")] = Member("other", self.any_type())
            program.members[self.fresh("w")] = Member("own", self.any_type(0.4))
            self.add_plane("s", "own")
        program.members[self.fresh("g")] = Member("", self.any_type())
        for domain in "own", "other", "other", "", "":
            self.add_plane("x", domain)
        for role, domain in [("r", "rows")] * 2 + [("r", "more_rows"), ("u", "bag"), ("u", "bag"), ("u", "sack")]:
            program.members[self.fresh(role)] = Member(domain, self.any_type(0.1))
        program.members["seen"] = Member("own", Type("f64"), "serialized")

        for kind, depth in self.helpers:
            self.add_function(kind, depth, "own" if kind == "term" or self.chance(0.3) else "")
        self.add_kernels(kernels)
        for name in program.unused_members():
            if self.chance(0.8):
                del program.members[name]

"""Programs whose kernels are straight chains of arithmetic, each in its own types and of its own length."""

from library import ROUNDED
from programs import Generator
from scalars import FORMATS
from syntax import Member, Stmt, Type, apply


class Formulas(Generator):
    counts = ((1, 4), (7, 9), (16, 40), (33, 40), (64, 70), (100, 9), (131, 150), (260, 9), (700, 9))
    helpers = ()
    wildness = 0.6

    def __init__(self, random):
        super().__init__(random)
        self.scalars, self.lengths = ["i64", "f64", "i32", "f32", random.choice(["u32", "u64"])], [3, 4]
        self.style, self.uniformity, self.productivity = "mixed", 0.1, 1
        self.idioms, self.regularity = random.choice([0.3, 0.6]), 0.8
        self.functions = random.sample(list(ROUNDED), random.choice([0, 1, 3]))
        for of in [*FORMATS] * 2:
            self.program.members[self.fresh("g")] = Member("own", Type(of))
            self.program.members[self.fresh("g")] = Member("other", Type(of))

    def any_type(self, vectors=0.1):
        return super().any_type(vectors)

    def result(self, value):
        """In a field of its own, where no NaN of another hides it."""
        name = self.fresh("w")
        self.program.members[name] = Member("own", value.type)
        store = Stmt("=", (self.own(name), value))
        return [Stmt("if", (self.condition(1),), body=[store]) if self.chance(0.15) else store]

    def link(self, previous):
        """The next value of a chain."""
        of = previous.type if self.chance(0.7) else self.any_type()
        value = self.expr(of, self.random.randint(1, 3))
        if of == previous.type and of.scalar in FORMATS and self.chance(0.5):
            value = apply(self.random.choice(["/", "/", "+", "*", "min"]), *self.random.sample([previous, value], 2))
        return value

    def body(self, _):
        everything = self.scalars
        self.scalars = self.random.choice([["i32", "f32", "f32", "f32"], ["i64", "f64", "f64", "f64"], everything])
        self.readable = [e for e in self.readable if e.detail[0] not in "ws"]
        last, statements = self.leaf(Type(self.scalars[1])), []
        for _ in range(self.random.choice([1, 3, 6, 6, 12, 25])):
            value = self.link(last)
            last = self.declare("l", value.type)
            statements.append(Stmt("let", (value,), last.detail))
            statements += self.result(last) if self.chance(0.7) else []
            if self.chance(0.15):
                statements += self.random.choice([self.production, self.production, self.assertion, self.departure])()
        statements += self.result(last)
        self.scalars = everything
        return statements

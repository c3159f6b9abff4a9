"""Random well-typed expressions."""

import functools

import scalars
from reference import is_product
from scalars import FORMATS, RANGES, cast, fit
from syntax import Expr, Type

edges = functools.cache(scalars.edges)
BOOL, INDEX = Type("bool"), Type("i64")
ON_INTEGERS = ["div", "mod", "shl", "shr", "bit_and", "bit_or", "bit_xor", "bit_not"]


def number(of, value):
    return Expr("number", Type(of), detail=cast(of, value))


def random_value(random, of, tame=False):
    """Mostly small, so that comparisons go both ways. Tame ones are all small and whole."""
    if of.length:
        return [random_value(random, Type(of.scalar), tame) for _ in range(of.length)]
    if tame and of.scalar != "bool":
        return fit(of.scalar, random.randint(-3, 3))
    if of.scalar == "bool" or random.random() < 0.06:
        return random.choice(edges(of.scalar))
    if of.scalar in FORMATS and random.random() < 0.7:
        return fit(of.scalar, random.uniform(-5, 5))
    return fit(of.scalar, random.randint(0 if of.scalar[0] == "u" else -3, 6))


def is_constant(e):
    return e.op == "number" or (
        e.op not in ("member", "call", "count", "shape")
        and (e.op != "name" or e.detail.isupper())
        and all(map(is_constant, e.args))
    )


class Expressions:
    """`readable` lists what is in scope. With `uniform` set, leaves are params, tables and loop counters."""

    tame = False
    on_floats = ("/", "sqrt", "fma")

    def __init__(self, random, program):
        self.random, self.program = random, program
        self.scalars = ["i64", random.choice(list(FORMATS)), *random.sample([*RANGES, *FORMATS], 2)]
        self.lengths = [random.choice([2, 3]), random.choice([4, 8, 9, 11])]
        self.risk = random.choice([0, 0, 0.03, 0.12])  # of leaving an index or a divisor unguarded
        self.uniformity = random.choice([0.1, 0.3, 0.9])
        # "branchy" spends its size on control flow, and "calls" makes fns large and busy enough to be subroutines.
        self.style = random.choice(["mixed", "mixed", "branchy", "branchy", "calls"])
        self.readable, self.callable, self.uniform = [], [], False
        self.sample = Expr("name", INDEX, detail="i")

    def chance(self, probability):
        return self.random.random() < probability

    def any_type(self, vectors=0.25):
        if self.style == "branchy" and vectors < 1 and self.chance(0.7):
            return INDEX
        scalar = "bool" if self.chance(0.1) else self.random.choice(self.scalars)
        return Type(scalar, self.random.choice(self.lengths) if self.chance(vectors) else 0)

    def integer(self):
        return Type(self.random.choice([of for of in self.scalars if of in RANGES]))

    def pick(self, suits):
        """Something in scope, with a liking for the latest."""
        found = [e for e in self.readable if suits(e.type) and (not self.uniform or e.detail[0] in "pTk")]
        return self.random.choice(found[-3:] if self.chance(0.5) else found) if found else None

    def variable(self, of, depth):
        """Never a constant, with which a bad index or divisor would be a compile error."""
        e = self.expr(of, depth)
        return Expr("+", of, (e, Expr("cast", of, (Expr("name", INDEX, detail="p0"),)))) if is_constant(e) else e

    def index(self, extent, depth):
        if self.chance(0.25):
            return number("i64", self.random.randrange(extent))
        counters = [e for e in self.readable if e.detail[0] == "k"]
        if counters and self.risk and self.chance(0.3):
            return self.random.choice(counters)
        of = self.integer()
        return Expr("mod", of, (self.variable(of, depth), number(of.scalar, extent + self.chance(self.risk))))

    def any_sample(self, name, depth):
        member = self.program.members[name]
        if not member.domain:
            return Expr("member", member.type, detail=name)
        index = Expr("cast", INDEX, (self.variable(INDEX, depth),))
        if not self.chance(self.risk):
            index = Expr("mod", INDEX, (index, Expr("count", INDEX, detail=member.domain)))
        return Expr("member", member.type, (index,), name)

    def leaf(self, of):
        found = self.pick(lambda other: other == of)
        if found and self.chance(0.85):
            return found
        if not of.length:
            return Expr("number", of, detail=random_value(self.random, of, self.tame))
        found = self.pick(lambda other: other.length == of.length)
        return Expr("cast", of, (found,)) if found else self.array(of, 0)

    def array(self, of, depth):
        return Expr("array", of, tuple(self.expr(Type(of.scalar), depth) for _ in range(of.length)))

    def comparison(self, length, depth):
        of = Type(self.random.choice(self.scalars), length)
        operands = self.variable(of, depth), self.expr(Type(of.scalar), 0)
        return Expr(self.random.choice(["<", "<", "<=", ">", ">=", "==", "!="]), Type("bool", length), operands)

    def logic(self, of, depth):
        op = self.random.choice(["&&", "||", "!", "any", "all", *["compare"] * 7])
        if op == "compare" or of.length:
            return self.comparison(of.length, depth)
        if op in ("any", "all"):
            return Expr(op, of, (self.expr(Type("bool", self.lengths[0]), depth),))
        return Expr(op, of, tuple(self.expr(of, depth) for _ in range(1 if op == "!" else 2)))

    def addend(self, other, e):
        """Keeps a second product out of a sum."""
        return Expr("cast", e.type, (e,)) if is_product(other) and is_product(e) else e

    def arithmetic(self, of, depth):
        special = self.on_floats if of.scalar in FORMATS else ON_INTEGERS
        op = self.random.choice(
            special if self.chance(0.3) else ["+", "+", "-", "*", "*", "negate", "abs", "min", "max"]
        )
        first, second_type = self.expr(of, depth), Type(of.scalar) if self.chance(0.4) else of
        if op in ("negate", "abs", "sqrt", "bit_not"):
            return Expr("-" if op == "negate" else op, of, (first,))
        if op in ("div", "mod") and self.chance(0.4):
            second = number(of.scalar, self.random.choice(edges(of.scalar)) or 1)
        elif op in ("div", "mod"):
            second = self.variable(second_type, depth)
            if not self.chance(self.risk):
                second = Expr("bit_or", second_type, (second, number(of.scalar, 1)))
        else:
            second = self.addend(first, self.expr(second_type, depth))
        return Expr(op, of, (first, second, self.expr(of, depth)) if op == "fma" else (first, second))

    def call(self, function, depth):
        arguments = [self.sample if name == "i" else self.expr(of, depth) for name, of in function.parameters.items()]
        return Expr("call", function.result, tuple(arguments), function.name)

    def borrowed(self, of, depth):
        """From a call, a gather or a vector, cast if need be."""
        functions = [f for f in self.callable if f.result and f.result.length == of.length]
        gathered = [n for n, m in self.program.members.items() if n[0] == "g" and m.type.length == of.length]
        whole = self.pick(lambda other: other.length > of.length)
        if functions and self.chance(0.45):
            e = self.call(self.random.choice(functions), depth)
        elif gathered and self.chance(0.3):
            e = self.any_sample(self.random.choice(gathered), depth)
        elif not whole:
            e = self.expr(Type(self.any_type().scalar, of.length), depth)
        elif of.length:
            e = Expr(
                "slice",
                Type(whole.type.scalar, of.length),
                (whole,),
                self.random.randint(0, whole.type.length - of.length),
            )
        else:
            whole = self.expr(whole.type, 1) if self.chance(0.1) else whole
            e = Expr("part", Type(whole.type.scalar), (whole, self.index(whole.type.length, depth)))
        return e if e.type == of else Expr("cast", of, (e,))

    def expr(self, of, depth):
        if depth <= 0 or self.chance(0.15):
            return self.leaf(of)
        depth -= 1 + (of.length > 4) + (self.style == "branchy")
        kind = self.random.choices(
            ["operation", "borrowed", "choice", "cast", "whole"], [10, 12 if self.style == "calls" else 5, 2, 1, 1]
        )[0]
        if kind == "borrowed":
            return self.borrowed(of, depth)
        if kind == "choice":
            return Expr("?", of, (self.condition(depth), self.expr(of, depth), self.expr(of, depth)))
        if kind == "cast":
            return Expr("cast", of, (self.expr(Type(self.any_type().scalar, of.length), depth),))
        if kind == "whole" and of.length:
            return self.array(of, depth - 1)
        if of.scalar == "bool":
            return self.logic(of, depth)
        if kind == "whole":
            return Expr("sum", of, (self.expr(Type(of.scalar, self.random.choice(self.lengths)), depth),))
        return self.arithmetic(of, depth)

    def sometimes_uniform(self, make):
        outer = self.uniform
        self.uniform = outer or self.chance(self.uniformity)
        e = make()
        self.uniform = outer
        return e

    def condition(self, depth):
        return self.sometimes_uniform(lambda: self.logic(BOOL, depth) if self.chance(0.85) else self.expr(BOOL, depth))

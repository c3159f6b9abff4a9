"""Random well-typed expressions."""

from inputs import edges, random_value
from library import ROUNDED
from reference import is_product
from scalars import FORMATS, INF, NAN, RANGES, cast
from syntax import Expr, Type, apply, count_of

BOOL, INDEX = Type("bool"), Type("i64")
FIRST_PARAM = Expr("name", INDEX, detail="p0")
ON_INTEGERS = ["div", "mod", "shl", "shr", "bit_and", "bit_or", "bit_xor", "bit_not"]


def number(of, value):
    return Expr("number", Type(of), detail=cast(of, value))


def is_constant(e):
    return e.op == "number" or (
        e.op not in ("member", "call", "count", "shape")
        and (e.op != "name" or e.detail.isupper())
        and all(map(is_constant, e.args))
    )


class Expressions:
    """`readable` lists what is in scope. With `uniform` set, leaves are params, tables and loop counters."""

    tame = False
    wildness = 0.1  # the share of float fields with values of all sizes
    on_floats = ("/", "sqrt", "fma")

    def __init__(self, random, program):
        self.random, self.program = random, program
        self.scalars = ["i64", random.choice(list(FORMATS)), *random.sample([*RANGES, *FORMATS], 2)]
        self.lengths = [random.choice([2, 3]), random.choice([4, 8, 9, 11])]
        self.risk = random.choice([0, 0, 0.03, 0.12])  # of leaving an index or a divisor unguarded
        self.uniformity = random.choice([0.1, 0.3, 0.9])
        # "branchy" spends its size on control flow, and "calls" makes fns large and busy enough to be subroutines.
        self.style = random.choice(["mixed", "mixed", "branchy", "branchy", "calls"])
        self.idioms = random.choice([0, 0.1, 0.3])  # the share of operations from idiom()
        self.regularity = random.choice([0, 0.5, 0.9])  # the share of gathers at a regular_index()
        self.functions = random.sample(list(ROUNDED), random.choice([0, 0, 0, 1]))  # each costs build time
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

    def constant(self, of, value):
        if of.length:
            return Expr("array", of, tuple(self.constant(Type(of.scalar), item) for item in value))
        return Expr("number", of, detail=value)

    def not_constant(self, e):
        """With a constant, a bad index or divisor would be a compile error."""
        return apply("+", e, FIRST_PARAM.to(e.type.scalar)) if is_constant(e) else e

    def variable(self, of, depth):
        return self.not_constant(self.expr(of, depth))

    def own(self, name):
        member = self.program.members[name]
        return Expr("member", member.type, (self.sample,) if member.domain else (), name)

    def index(self, extent, depth):
        if self.chance(0.25):
            return number("i64", self.random.randrange(extent))
        counters = [e for e in self.readable if e.detail[0] == "k"]
        if counters and self.risk and self.chance(0.3):
            return self.random.choice(counters)
        of = self.integer()
        return Expr("mod", of, (self.variable(of, depth), number(of.scalar, extent + self.chance(self.risk))))

    def regular_index(self, domain):
        """One that neighbouring samples often share, or have in sequence."""
        counters = [e for e in self.readable if e.detail[0] == "k"]
        links = [e for e in self.readable if e.detail.endswith(f"_{domain}") and "link" in e.detail]
        samples = [e for e in self.readable if e.detail == "i" and not e.type.length]
        e = self.random.choice([FIRST_PARAM, *2 * (counters + links), *3 * samples])
        if e.type.length:
            e = Expr("part", Type(e.type.scalar), (e, counters[-1] if counters else self.index(e.type.length, 0)))
        for _ in range(self.random.randint(e.detail == "i", 2)):
            e = e.to(self.random.choice(["i32", "i64"])) if self.chance(0.4) else e
            of, step = e.type.scalar, self.random.choice([0, 1, 1, 2, 3, 8, 17])
            uniform = self.random.choice([FIRST_PARAM, count_of(domain), *counters * 2]).to(of)
            e = self.random.choice(
                [apply(op, e, number(of, step)) for op in "++-"]
                + [apply("+", e, uniform), apply("+", uniform, e), apply("-", uniform, e)][: self.random.randint(0, 3)]
                + [apply(self.random.choice(["*", "div", "bit_xor"]), e, number(of, step or 4))] * self.chance(0.3)
            )
        return e

    def any_sample(self, name, depth):
        member = self.program.members[name]
        if not member.domain:
            return self.own(name)
        index = self.regular_index(member.domain) if self.chance(self.regularity) else self.variable(INDEX, depth)
        count, zero = count_of(member.domain), number("i64", 0)
        if not self.chance(self.risk):
            index = index.to("i64")
            clipped = apply("max", apply("min", index, apply("-", count, number("i64", 1))), zero)
            index = clipped if self.chance(self.regularity / 2) else apply("mod", index, count)
        return Expr("member", member.type, (index if index.detail != "i" else index.to("i64"),), name)

    def leaf(self, of):
        found = self.pick(lambda other: other == of)
        if found and self.chance(0.85):
            return found
        if not of.length:
            return self.constant(of, random_value(self.random, of, self.tame))
        found = self.pick(lambda other: other.length == of.length)
        return Expr("cast", of, (found,)) if found else self.array(of, 0)

    def array(self, of, depth):
        return Expr("array", of, tuple(self.expr(Type(of.scalar), depth) for _ in range(of.length)))

    def comparison(self, length, depth):
        of = Type(self.random.choice(self.scalars), length)
        if of.scalar in FORMATS and self.chance(self.idioms / 3):
            return apply(self.random.choice(["isnan", "isinf", "isfinite"]), self.variable(of, depth))
        op = self.random.choice(["<", "<", "<=", ">", ">=", "==", "!="])
        return apply(op, self.variable(of, depth), self.expr(Type(of.scalar), 0))

    def logic(self, of, depth):
        op = self.random.choice(["&&", "||", "!", "any", "all", *["compare"] * 7])
        if op == "compare" or of.length:
            return self.comparison(of.length, depth)
        if op in ("any", "all"):
            return Expr(op, of, (self.expr(Type("bool", self.lengths[0]), depth),))
        return Expr(op, of, tuple(self.expr(of, depth) for _ in range(1 if op == "!" else 2)))

    def addend(self, other, e):
        """Keeps a second product out of a sum."""
        return e.to(e.type.scalar) if is_product(other) and is_product(e) else e

    def special(self, scalar):
        """A constant that invites a rewrite."""
        usual = [0, 0, 1, -1, 2, 7] + ([-0.0, 0.5, INF, -INF, NAN] if scalar in FORMATS else [])
        return number(scalar, self.random.choice(usual if self.chance(0.8) else edges(scalar)))

    def limited(self, e, low, high):
        form = self.random.choice(["clip", "clip", "min", "max"])
        if form == "clip":
            return apply("clip", e, low, high)
        for op in ("min", "max") if form == "min" else ("max", "min"):
            e = apply(op, *self.random.sample([e, high if op == "min" else low], 2))
        return e

    def truncation(self, of, depth):
        """Of a float that is bounded, so perhaps known to fit."""
        real, (least, most) = self.random.choice(list(FORMATS)), RANGES[of.scalar]
        low = self.random.choice([0, 0, -1, -0.5, -9, least, least - 1, -(2**31), -INF, NAN])
        high = self.random.choice([3, 255.5, most, most + 1, 2**31 - 128, 2**31, 2**32, 2**52, INF, -1e30, NAN])
        e = self.limited(self.expr(Type(real, of.length), depth), number(real, low), number(real, high))
        if self.chance(0.3):
            e = apply(self.random.choice(["floor", "ceil", "rint", "-"]), e)
        return e.to(of.scalar)

    def draw(self, of):
        arguments = [self.expr(self.integer(), 0) for _ in range(3)]
        arguments[2] = self.expr(Type(arguments[2].type.scalar, of.length), 0)
        op = "random_normal" if self.functions and self.chance(0.3) else "random_uniform"
        return Expr(op, Type("f64", of.length), tuple(arguments)).to(of.scalar)

    def idiom(self, of, depth):
        """What the compiler has a rewrite or a fast path for, and the library."""
        x, scalar = self.expr(of, depth), of.scalar
        kinds = ["with a constant"] * 3 + ["limited"] * 2
        if scalar in FORMATS:
            kinds += ["/", "/", "/", "root", "root", "exact", "exact", "norm"] + ["rounded"] * 3 * bool(self.functions)
            kinds += ["draw"] * self.chance(0.3)
        else:
            kinds += ["truncation"] * 3 + ["sign"]
        match self.random.choice(kinds):
            case "with a constant":
                op = self.random.choice(["*", "*", "min", "max", "+", "-"] + ["/"] * (scalar in FORMATS))
                return apply(op, *self.random.sample([x, self.special(scalar)], 2))
            case "limited":
                ends = [self.special(scalar) if self.chance(0.8) else self.leaf(Type(scalar)) for _ in range(2)]
                return self.limited(x, *ends)
            case "/":
                return apply("/", x, self.expr(Type(scalar), depth))
            case "root":
                return apply(self.random.choice(["sqrt", "sqrt", "rsqrt"]), apply("abs", x) if self.chance(0.6) else x)
            case "norm":
                vectors = tuple(self.expr(Type(scalar, self.lengths[0]), 0) for _ in range(2))
                op = self.random.choice(["dot", "norm2", "norm"])
                return apply("*", x, Expr(op, Type(scalar), vectors[: 1 + (op == "dot")]))
            case "exact" if self.chance(0.6):
                return apply(self.random.choice(["floor", "ceil", "trunc", "round", "rint", "sign"]), x)
            case "exact":
                op, y = self.random.choice(["fmod", "remainder", "fdim", "copysign"]), self.expr(of, depth)
                return apply(op, x, apply("max", y, number(scalar, -INF)) if op == "copysign" else y)  # not a NaN's
            case "rounded":
                name = self.random.choice(self.functions)
                return apply(name, x, *(self.variable(of, depth) for _ in range(ROUNDED[name] - 1)))
            case "draw":
                return self.draw(of)
            case "truncation":
                return self.truncation(of, depth)
        return apply("sign", x)

    def arithmetic(self, of, depth):
        if self.chance(self.idioms):
            return self.idiom(of, depth)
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

"""Runs a program's tree one sample at a time, as docs/language.md describes. A vector is a list."""

import functools
import operator

from policies import Plane
from scalars import FORMATS, cast, divide, extremum, fit, fma, shl, shr, sqrt
from syntax import Expr

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "abs": abs, "bit_not": operator.invert}
ARITHMETIC |= {"div": operator.floordiv, "mod": operator.mod}
ARITHMETIC |= {"bit_and": operator.and_, "bit_or": operator.or_, "bit_xor": operator.xor}
TESTS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
TESTS |= {">=": operator.ge, "!": operator.not_}
TYPED = {"/": divide, "sqrt": sqrt, "fma": fma, "shl": shl, "shr": shr}


class FaultError(Exception):
    """Holds the line and the cause."""


def each(function, *values):
    """Applies it per component, broadcasting scalars."""
    lengths = [len(value) for value in values if isinstance(value, list)]
    if not lengths:
        return function(*values)
    return [function(*(v[k] if isinstance(v, list) else v for v in values)) for k in range(lengths[0])]


def is_product(e):
    return e.op == "*" or (e.op == "-" and len(e.args) == 1 and is_product(e.args[0]))


def root_of(place):
    return place.args[0] if place.op in ("part", "slice") else place


class Machine:
    """`members` holds each member's samples, with a cell for each component."""

    def __init__(self, program, counts, params, contracts):
        self.program, self.counts, self.members, self.contracts = program, counts, {}, contracts
        self.names, self.line = {}, 0
        self.globals = params | {name: self.value(table) for name, table in program.tables.items()}

    def launch(self, kernel):
        """Returns the lowest fault as (line, sample, cause), if any."""
        faults = []
        for sample in range(self.counts["own"]):
            try:
                self.call(kernel, [sample])
            except FaultError as fault:
                faults.append((fault.args[0], sample, fault.args[1]))
        return faults[0] if faults else None

    def plane(self, name):
        member = self.program.members[name]
        return Plane(member.policy, member.type.scalar)

    def seed(self, name, samples):
        self.members[name] = [each(self.plane(name).seeded, sample) for sample in samples]

    def totals(self, name):
        return [each(self.plane(name).delivered, sample) for sample in self.members[name]]

    def call(self, name, arguments):
        function, caller = self.program.functions[name], (self.names, self.line)
        self.names = dict(zip(function.parameters, arguments, strict=True))
        leaving = self.run(function.body)
        self.names, self.line = caller
        return leaving[1] if leaving else None

    def position(self, e, extent, domain=None):
        index = self.value(e)
        if not 0 <= index < extent:
            valid = f"0 to {extent - 1}"
            raise FaultError(self.line, f"index {index} is outside " + (f"'{domain}' ({valid})" if domain else valid))
        return index

    def sample_of(self, e):
        domain = self.program.members[e.detail].domain
        return self.position(e.args[0], self.counts[domain], domain) if domain else 0

    def scalar_operation(self, e, *values):
        of = e.type.scalar
        if e.op in TESTS:
            return TESTS[e.op](*values)
        if e.op in TYPED:
            return TYPED[e.op](of, *values)
        if e.op in ("min", "max"):
            return extremum(min if e.op == "min" else max, *values)
        if e.op in ("div", "mod") and values[1] == 0:
            raise FaultError(self.line, "integer division by zero")
        if e.op == "cast":
            return cast(of, values[0])
        return fit(of, -values[0] if e.op == "-" and len(values) == 1 else ARITHMETIC[e.op](*values))

    def factors(self, e):
        if e.op == "*":
            return [self.value(arg) for arg in e.args]
        a, b = self.factors(e.args[0])
        return [each(operator.neg, a), b]

    def contracted(self, e):
        """The generator never adds two products, so there is no choice of which to fuse."""
        left, right = e.args
        sign = operator.neg if e.op == "-" else operator.pos
        if is_product(left):
            (a, b), c = self.factors(left), each(sign, self.value(right))
        else:
            c, (a, b) = self.value(left), self.factors(right)
            a = each(sign, a)
        return each(functools.partial(fma, e.type.scalar), a, b, c)

    def value(self, e):
        match e.op:
            case "number":
                return e.detail
            case "name":
                return self.names[e.detail] if e.detail in self.names else self.globals[e.detail]
            case "count":
                return self.counts[e.detail]
            case "member":
                return each(self.plane(e.detail).delivered, self.members[e.detail][self.sample_of(e)])
            case "part":
                return self.value(e.args[0])[self.position(e.args[1], e.args[0].type.length)]
            case "slice":
                return self.value(e.args[0])[e.detail : e.detail + e.type.length]
            case "?":
                return self.value(e.args[1 if self.value(e.args[0]) else 2])
            case "&&":
                return self.value(e.args[0]) and self.value(e.args[1])
            case "||":
                return self.value(e.args[0]) or self.value(e.args[1])
            case "+" | "-" if self.contracts and e.type.scalar in FORMATS and len(e.args) == 2:
                if any(map(is_product, e.args)):
                    return self.contracted(e)
        values = [self.value(arg) for arg in e.args]
        match e.op:
            case "array":
                return values
            case "call":
                return self.call(e.detail, values)
            case "sum":
                return functools.reduce(lambda a, b: fit(e.type.scalar, a + b), values[0])
            case "any" | "all":
                return (any if e.op == "any" else all)(values[0])
        return each(functools.partial(self.scalar_operation, e), *values)

    def update(self, place, change):
        """Replaces what the place holds by change(that). Lists are never changed, so sharing one is a copy."""
        root = root_of(place)
        holder, key = (
            (self.names, root.detail) if root.op == "name" else (self.members[root.detail], self.sample_of(root))
        )
        if root is place:
            holder[key] = change(holder[key])
            return
        if place.op == "part":
            part = self.position(place.args[1], root.type.length)
        else:
            part = slice(place.detail, place.detail + place.type.length)
        holder[key] = list(holder[key])
        holder[key][part] = change(holder[key][part])

    def assign(self, s):
        place = s.args[0]
        root = root_of(place)
        plane = self.plane(root.detail) if root.op == "member" else None
        if s.kind == "clear":
            self.update(place, lambda old: each(lambda _: plane.cleared(), old))
        elif plane and plane.policy:
            terms = self.value(s.args[1])
            self.update(
                place, lambda old: each(plane.added, old, each(operator.neg, terms) if s.kind == "-=" else terms)
            )
        else:
            new = self.value(s.args[1] if s.kind == "=" else Expr(s.kind[0], place.type, s.args))
            self.update(place, lambda old: each(lambda _, component: component, old, new))

    def loop(self, s):
        def condition():
            self.line = s.line
            return self.value(s.args[0])

        for trip in range(*map(self.value, s.args)) if s.kind == "for" else iter(condition, False):
            self.names[s.name] = trip
            leaving = self.run(s.body)
            if leaving and leaving[0] != "continue":
                return leaving if leaving[0] == "return" else None
        return None

    def run(self, block):
        """Returns (keyword, value) if a statement leaves the block."""
        for s in block:
            self.line, leaving = s.line, None
            match s.kind:
                case "let" | "var":
                    self.names[s.name] = self.value(s.args[0])
                case "if":
                    leaving = self.run(s.body if self.value(s.args[0]) else s.otherwise)
                case "for" | "while":
                    leaving = self.loop(s)
                case "break" | "continue" | "return":
                    leaving = s.kind, self.value(s.args[0]) if s.args else None
                case "call":
                    self.value(s.args[0])
                case "append":
                    row = [self.value(arg) for arg in s.args]
                    for name, value in zip(s.columns, row, strict=True):
                        self.members[name].append(value)
                case "assert":
                    if not self.value(s.args[0]):
                        raise FaultError(s.line, "assertion failed")
                case _:
                    self.assign(s)
            if leaving:
                return leaving
        return None

"""Runs a program's tree one sample at a time, as docs/language.md describes. A vector or matrix is a list."""

import collections
import functools
import itertools
import math
import operator

import jets
from library import BUILT_INS
from policies import Plane
from scalars import FORMATS, cast, fit, fma, sqrt
from syntax import Expr, statements_of, statements_reached

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "abs": abs, "bit_not": operator.invert}
ARITHMETIC |= {"div": operator.floordiv, "mod": operator.mod}
ARITHMETIC |= {"bit_and": operator.and_, "bit_or": operator.or_, "bit_xor": operator.xor}
TESTS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
TESTS |= {">=": operator.ge, "!": operator.not_, "isnan": math.isnan, "isinf": math.isinf, "isfinite": math.isfinite}
PARTS = ("part", "slice", "cell", "row", "column")
GHOSTS = "ghosts(own)"
MOST_WORK = 200_000  # expressions that one machine evaluates


class FaultError(Exception):
    """Holds the line and the cause."""


def each(function, *values):
    """Applies it per component, broadcasting scalars."""
    if list not in map(type, values):
        return function(*values)
    return list(map(function, *(v if isinstance(v, list) else itertools.repeat(v) for v in values)))


def is_product(e):
    return e.op == "*" or (e.op == "-" and len(e.args) == 1 and is_product(e.args[0]))


def root_of(place):
    return place.args[0] if place.op in PARTS else place


def roots_changed(statements):
    return [root_of(s.args[0]) for s in statements if s.kind in ("+=", "-=", "accumulate")]


class Machine:
    """`members` holds each member's samples, with a cell for each component. `shapes` are by domain, x first."""

    def __init__(self, program, shapes, contracts):
        self.program, self.shapes, self.members, self.contracts = program, shapes, {}, contracts
        self.counts = collections.Counter({"": 1} | {domain: math.prod(shape) for domain, shape in shapes.items()})
        self.planes = {name: Plane(member.policy, member.type.scalar) for name, member in program.members.items()}
        self.walls, self.capacities = {}, {}  # by member and cell; what appended rows have needed
        self.kernel, self.names, self.line, self.sample, self.cell, self.work = None, {}, 0, 0, None, 0
        self.scattered, self.written, self.removed, self.requests, self.sums = set(), set(), set(), [], {}
        self.globals = {name: self.value(table) for name, table in program.tables.items()}

    def launch(self, kernel):
        """Returns the lowest fault as (line, sample, cause), if any."""
        statements, own_index = statements_reached(self.program, kernel.body), ["i"] if kernel.over else []
        changed = [e for e in roots_changed(statements) if e.op == "member"]
        self.scattered = {e.detail for e in changed if [a.detail for a in e.args] != own_index}
        self.written = {root_of(s.args[0]).detail for s in statements if s.kind == "="}
        self.kernel, self.removed, self.requests, self.sums, faults = kernel, set(), [], {}, []
        for sample, cell in enumerate(self.ghosts() if kernel.over == GHOSTS else self.samples_of(kernel.over)):
            self.sample, self.cell = sample, cell
            try:
                self.call(kernel.name, [self.cell] if kernel.over else [])
            except FaultError as fault:
                faults.append((fault.args[0], self.cell, fault.args[1]))
            if self.work > MOST_WORK:
                raise jets.UnknownResultError
        if faults and kernel.over == GHOSTS:
            raise jets.UnknownResultError  # ghosts have no order
        self.end_launch()
        return faults[0] if faults else None

    def end_launch(self):
        members = self.program.members
        for name in self.program.members_of("own"):
            self.members[name] = [cell for k, cell in enumerate(self.members[name]) if k not in self.removed]
        self.counts["own"] -= len(self.removed)
        self.capacities = {m.domain: len(self.members[name]) for name, m in members.items() if name[0] in "ru"}
        for first, *others in self.requests:
            if others:
                self.members[first], self.members[others[0]] = self.members[others[0]], self.members[first]
            elif first in members:
                self.members[first] = [self.identity(Expr("member", members[first].type, detail=first))] * len(
                    self.members[first]
                )
            else:
                self.members |= {name: [] for name in self.program.members_of(first)}

    def samples_of(self, domain):
        if domain not in self.program.grids:
            return range(self.counts[domain])
        return [list(cell[::-1]) for cell in itertools.product(*map(range, self.shapes[domain][::-1]))]

    def axes_outside(self, cell):
        return sum(not 0 <= x < extent for x, extent in zip(cell, self.shapes["own"], strict=True))

    def ghosts(self):
        """Faces, then edges, then corners."""
        grid = self.program.grids["own"]
        margins = [0 if wraps else grid.halo for wraps in grid.periodic]
        spans = [range(-margin, extent + margin) for margin, extent in zip(margins, self.shapes["own"], strict=True)]
        return sorted(filter(self.axes_outside, map(list, itertools.product(*spans))), key=self.axes_outside)

    def converted(self, name, conversion, samples):
        plane = self.planes[name]
        return [each(conversion, plane, sample) for sample in samples] if plane.policy else list(samples)

    def seed(self, name, samples):
        self.members[name] = self.converted(name, Plane.seeded, samples)

    def totals(self, name):
        return self.converted(name, Plane.delivered, self.members[name])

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
            if domain:
                valid = f"'{domain}' ({valid})" if extent else f"'{domain}', which is empty"
            raise FaultError(self.line, f"index {index} is outside {valid}")
        return index

    def slot_in_grid(self, e, domain):
        grid, shape, cell = self.program.grids[domain], self.shapes[domain], list(self.value(e.args[0]))
        for axis in reversed(range(len(cell))):
            if grid.periodic[axis]:
                cell[axis] %= shape[axis]
            elif not -grid.halo <= cell[axis] < shape[axis] + grid.halo:
                raise FaultError(self.line, f"{'xyz'[axis]} = {cell[axis]} is outside '{domain}' *")
        if all(0 <= x < extent for x, extent in zip(cell, shape, strict=True)):
            return self.members[e.detail], sum(x * math.prod(shape[:axis]) for axis, x in enumerate(cell))
        may_be_unset = self.kernel.over == GHOSTS and e.detail in self.written and e.args[0].detail != "i"
        if may_be_unset and self.axes_outside(cell) >= self.axes_outside(self.cell):
            raise FaultError(self.line, "a ghost is read too early")
        self.walls.setdefault((e.detail, *cell), self.identity(e))
        return self.walls, (e.detail, *cell)

    def slot_of(self, e):
        """What holds a variable or a member's sample, and its key there."""
        if e.op == "name":
            return self.names, e.detail
        member, samples = self.program.members[e.detail], self.members[e.detail]
        if not member.domain:
            return samples, 0
        if not e.args[0].type.length:
            return samples, self.position(e.args[0], self.counts[member.domain], member.domain)
        return self.slot_in_grid(e, member.domain)

    def key_of(self, e):
        """Of a part, in the list that holds the whole."""
        length, columns = e.args[0].type.length, e.args[0].type.columns
        match e.op:
            case "part":
                return self.position(e.args[1], length)
            case "slice":
                return slice(e.detail, e.detail + e.type.length)
            case "column":
                return slice(self.position(e.args[1], columns), None, columns)
        first = columns * self.position(e.args[1], length // columns)
        return slice(first, first + columns) if e.op == "row" else first + self.position(e.args[2], columns)

    def dot(self, of, a, b):
        total = fit(of, a[0] * b[0])
        for x, y in zip(a[1:], b[1:], strict=True):
            total = fma(of, x, y, total) if self.contracts and of in FORMATS else fit(of, total + fit(of, x * y))
        return total

    def matmul(self, e, left, right):
        n = e.type.length
        if e.args[0].type.columns:
            return [self.dot(e.type.scalar, left[r * len(right) : (r + 1) * len(right)], right) for r in range(n)]
        return [self.dot(e.type.scalar, left, right[c::n]) for c in range(n)]

    def identity(self, root):
        cleared = self.policy_of(root).cleared()
        return [cleared] * root.type.length if root.type.length else cleared

    def policy_of(self, root):
        return self.planes[root.detail] if root.op == "member" else Plane("", root.type.scalar)

    def scalar_operation(self, e, *values):
        result = self.plain_operation(e, *values)
        return jets.chain(e.op, values, result) if e.type.scalar == "f64" else result

    def plain_operation(self, e, *values):
        of = e.type.scalar
        if e.op in TESTS:
            return TESTS[e.op](*values)
        if e.op in BUILT_INS:
            return BUILT_INS[e.op](of, *values)
        if e.op in ("div", "mod") and values[1] == 0:
            raise FaultError(self.line, "integer division by zero")
        if e.op == "cast":
            is_small = of in FORMATS and abs(values[0]) < 2**53  # a shortcut, since f64 holds it
            return fit(of, values[0]) if is_small else cast(of, values[0])
        return fit(of, -values[0] if e.op == "-" and len(values) == 1 else ARITHMETIC[e.op](*values))

    def factors(self, e):
        if e.op == "*":
            return [self.value(arg) for arg in e.args]
        a, b = self.factors(e.args[0])
        return [each(jets.negated, a), b]

    def contracted(self, e):
        """The generator never adds two products, so there is no choice of which to fuse."""
        left, right = e.args
        sign = jets.negated if e.op == "-" else lambda x: x
        if is_product(left):
            (a, b), c = self.factors(left), each(sign, self.value(right))
        else:
            c, (a, b) = self.value(left), self.factors(right)
            a = each(sign, a)
        return each(functools.partial(self.scalar_operation, Expr("fma", e.type)), a, b, c)

    def value(self, e):
        self.work += 1
        match e.op:
            case "number":
                return e.detail
            case "name":
                return self.names[e.detail] if e.detail in self.names else self.globals[e.detail]
            case "count":
                return self.counts[e.detail]
            case "member":
                return self.converted(e.detail, Plane.delivered, [operator.getitem(*self.slot_of(e))])[0]
            case "shape":
                return list(self.shapes[e.args[0].detail])
            case "grad" | "jacobian":
                value = self.value(e.args[0])
                return each(jets.derivative, value, self.names[e.args[1].detail])
            case op if op in PARTS:
                return self.value(e.args[0])[self.key_of(e)]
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
            case "matrix":
                return [x for row in values for x in row]
            case "matmul":
                return self.matmul(e, *values)
            case "dot" | "norm2" | "norm":
                total = self.dot(e.type.scalar, values[0], values[-1])
                return sqrt(e.type.scalar, total) if e.op == "norm" else total
            case "call":
                return self.call(e.detail, values)
            case "sum":
                return functools.reduce(functools.partial(self.scalar_operation, Expr("+", e.type)), values[0])
            case "any" | "all":
                return (any if e.op == "any" else all)(values[0])
        return each(functools.partial(self.scalar_operation, e), *values)

    def update(self, place, change):
        """Replaces what the place holds by change(that). Lists are never changed, so sharing one is a copy."""
        root = root_of(place)
        holder, key = self.slot_of(root)
        if root is place:
            holder[key] = change(holder[key])
            return
        part = self.key_of(place)
        holder[key] = list(holder[key])
        holder[key][part] = change(holder[key][part])

    def assign(self, s):
        place = s.args[0]
        root = root_of(place)
        plane = self.planes[root.detail] if root.op == "member" else None
        if s.kind == "clear":
            self.update(place, lambda old: each(lambda _: plane.cleared(), old))
        elif plane and plane.policy:
            terms = each(jets.detached, self.value(s.args[1]))
            self.update(
                place, lambda old: each(plane.added, old, each(operator.neg, terms) if s.kind == "-=" else terms)
            )
        else:
            new = self.value(s.args[1] if s.kind == "=" else Expr(s.kind[0], place.type, s.args))
            new = each(jets.detached, new) if plane else new
            self.update(place, lambda old: each(lambda _, component: component, old, new))

    def trips(self, s):
        if not s.over:
            return range(*map(self.value, s.args))
        if not s.args:
            return self.samples_of(s.over)
        wanted = self.value(s.args[0])
        return [k for k, key in enumerate(self.members[self.program.indexes[s.over]]) if key == wanted]

    def sums_of(self, s):
        """The outer variables and own planes that a group's lanes have shares of."""
        if id(s) not in self.sums:
            inside = statements_of(s.body)
            variables = [e for e in roots_changed(inside) if e.op == "name" and all(e.detail != t.name for t in inside)]
            planes = [e for e in roots_changed(statements_reached(self.program, s.body)) if e.op == "member"]
            planes = [
                e for e in planes if e.detail not in self.scattered and self.policy_of(e).policy != "reproducible"
            ]
            self.sums[id(s)] = list({e.detail: e for e in variables + planes}.values())
        return self.sums[id(s)]

    def combined(self, root, a, b):
        plane = self.policy_of(root)
        if plane.policy == "compensated":
            return each(lambda x, y: plane.added((x[0], fit(plane.scalar, x[1] + y[1])), y[0]), a, b)
        return each(
            plane.added if plane.policy else functools.partial(self.scalar_operation, Expr("+", root.type)), a, b
        )

    def group(self, s):
        trips, roots, names = self.trips(s), self.sums_of(s), self.names
        slots = [(names, e.detail) if e.op == "name" else (self.members[e.detail], self.sample) for e in roots]
        identities = [self.identity(e) for e in roots]

        def exchange(values):
            held = [holder[key] for holder, key in slots]
            for (holder, key), value in zip(slots, values, strict=True):
                holder[key] = value
            return held

        shares, faults = {}, {}  # by lane
        for turn, trip in enumerate(trips):
            lane, names[s.name] = turn % s.group, trip
            totals = exchange(shares.get(lane, identities))
            try:
                self.run(s.body)
            except FaultError as fault:
                self.names = names
                faults.setdefault(lane, fault)
            shares[lane] = exchange(totals)
        if faults:
            raise faults[min(faults)]
        for distance in (s.group >> k for k in range(1, s.group.bit_length())):
            for lane in range(min(distance, len(trips))):
                shares[lane] = list(map(self.combined, roots, shares[lane], shares.get(lane + distance, identities)))
        exchange(list(map(self.combined, roots, exchange(identities), shares.get(0, identities))))

    def loop(self, s):
        def condition():
            self.line = s.line
            return self.value(s.args[0])

        for trip in self.trips(s) if s.kind == "for" else iter(condition, False):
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
                    value = self.value(s.args[0])
                    self.names[s.name] = each(jets.seeded, value) if s.name[0] == "d" else value
                case "if":
                    leaving = self.run(s.body if self.value(s.args[0]) else s.otherwise)
                case "for" if s.group:
                    self.group(s)
                case "swap" | "clear" if s.args[0].op == "whole":
                    self.requests.append([arg.detail for arg in s.args])
                case "remove":
                    self.removed.add(self.sample)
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

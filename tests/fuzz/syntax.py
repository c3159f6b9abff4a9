"""Random programs as trees, and their source text."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scalars import FORMATS, RANGES

SUMS = ("serialized", "compensated", "atomic", "reproducible")
TESTS = ("==", "!=", "<", "<=", ">", ">=", "!", "isnan", "isinf", "isfinite")


class Type(NamedTuple):
    scalar: str
    length: int = 0  # 0 for a scalar
    columns: int = 0  # of a matrix, whose length counts all components

    def __str__(self):
        if self.columns:
            return f"{self.scalar}[{self.length // self.columns}, {self.columns}]"
        return f"{self.scalar}[{self.length}]" if self.length else self.scalar


class Expr(NamedTuple):
    """`op` is an operator, a built-in, or a form that spell() names."""

    op: str
    type: Type
    args: tuple = ()
    detail: Any = None  # the number, the name, or where a slice starts

    def to(self, scalar):
        return Expr("cast", Type(scalar, self.type.length), (self,))


def apply(op, *args):
    """An operation on each component."""
    return Expr(op, Type("bool" if op in TESTS else args[0].type.scalar, max(arg.type.length for arg in args)), args)


def count_of(domain):
    return Expr("count", Type("i64"), detail=domain)


@dataclass
class Stmt:
    kind: str  # a keyword, an assignment operator, or a statement's built-in
    args: tuple = ()
    name: str = ""
    body: list = field(default_factory=list)
    otherwise: list = field(default_factory=list)
    columns: tuple = ()  # the fields that an append sets
    over: str = ""  # the domain or index of a for that has no bounds
    group: int = 0
    ends_a_loop: bool = False
    line: int = 0


@dataclass
class Function:
    kind: str
    name: str
    parameters: dict
    result: Type | None
    over: str  # what `i` is a sample of, if there is one
    body: list = field(default_factory=list)


class Member(NamedTuple):
    domain: str  # empty for a global
    type: Type
    policy: str = ""  # none for a field

    def needs_whole_terms(self, name):
        """A float sum whose order or rounding is left open gets whole terms, which f64 adds exactly."""
        if self.type.scalar not in FORMATS or self.policy not in SUMS:
            return False
        return bool(self.domain) if self.policy == "reproducible" else name[0] == "x"


class Grid(NamedTuple):
    halo: int
    periodic: tuple  # by axis


@dataclass
class Program:
    members: dict = field(default_factory=dict)
    params: dict = field(default_factory=dict)
    tables: dict = field(default_factory=dict)
    functions: dict = field(default_factory=dict)
    grids: dict = field(default_factory=dict)
    indexes: dict = field(default_factory=dict)  # each one's key

    def kernels(self):
        return [f for f in self.functions.values() if f.kind == "kernel"]

    def members_of(self, domain):
        return [name for name, member in self.members.items() if member.domain == domain]

    def unordered(self):
        return sorted({member.domain for name, member in self.members.items() if name[0] == "u"})

    def unused_members(self):
        """Leaves each domain at least one."""
        used = set(re.findall(r"\w+", " ".join(write_functions([], self)))) | set(self.indexes.values())
        return [name for name, m in self.members.items() if name not in used and name != self.members_of(m.domain)[0]]


def blocks_of(block):
    yield block
    for s in block:
        yield from blocks_of(s.body)
        yield from blocks_of(s.otherwise)


def statements_of(block):
    return [s for inner in blocks_of(block) for s in inner]


def callees_of(e):
    return [e.detail] * (e.op == "call") + [name for arg in e.args for name in callees_of(arg)]


def statements_reached(program, block):
    """Its own, and those of all that it calls."""
    found = statements_of(block)
    names = {name for s in found for arg in s.args for name in callees_of(arg)}
    return found + [s for name in sorted(names) for s in statements_reached(program, program.functions[name].body)]


def spell(e):
    args = [spell(arg) for arg in e.args]
    match e.op:
        case "number" if e.type.scalar == "bool":
            return str(e.detail).lower()
        case "number":
            text = str(e.detail) if e.type.scalar in RANGES else repr(e.detail).replace("inf", "INF")
            return f"{e.type.scalar}({text.replace('nan', 'NAN')})"
        case "name" | "whole":
            return e.detail
        case "member":
            return f"{e.detail}[{args[0]}]" if args else e.detail
        case "part" | "row" | "cell":
            return f"{args[0]}[{', '.join(args[1:])}]"
        case "column":
            return f"{args[0]}[0..{e.type.length}, {args[1]}]"
        case "slice":
            return f"{args[0]}[{e.detail}..{e.detail + e.type.length}]"
        case "array" | "matrix":
            return f"[{', '.join(args)}]"
        case "cast":
            return f"{e.type.scalar}({args[0]})"
        case "call":
            return f"{e.detail}({', '.join(args)})"
        case "count":
            return f"count({e.detail})"
        case "?":
            return f"({args[0]} ? {args[1]} : {args[2]})"
    if e.op[0].isalpha():
        return f"{e.op}({', '.join(args)})"
    return f"({e.op}{args[0]})" if len(args) == 1 else f"({args[0]} {e.op} {args[1]})"


def heading(s):
    args = [spell(arg) for arg in s.args]
    match s.kind:
        case "let" | "var":
            return f"{s.kind} {s.name}: {s.args[0].type} = {args[0]};"
        case "if" | "while":
            return f"{s.kind} {args[0]} {{"
        case "for":
            trips = "..".join(args) if not s.over else f"{s.over}[{args[0]}]" if args else s.over
            return f"{f'group({s.group}) ' if s.group else ''}for {s.name} in {trips} {{"
        case "break" | "continue" | "return":
            return " ".join([s.kind, *args]) + ";"
        case "call":
            return f"{args[0]};"
        case "append":
            return f"append {s.name}({', '.join(map('{} = {}'.format, s.columns, args))});"
        case "assert" | "clear" | "accumulate" | "remove" | "swap":
            return f"{s.kind}({', '.join(args)});"
    return f"{args[0]} {s.kind} {args[1]};"


def write_block(lines, block, indent):
    for s in block:
        lines.append(indent + heading(s))
        s.line = len(lines)
        if lines[-1].endswith("{"):
            write_block(lines, s.body, indent + "    ")
            if s.otherwise:
                lines.append(indent + "} else {")
                write_block(lines, s.otherwise, indent + "    ")
            lines.append(indent + "}")


def write_functions(lines, program):
    for f in program.functions.values():
        parameters = [f"{name}: {f.over if name == 'i' else of}" for name, of in f.parameters.items()]
        lines.append(f"{f.kind} {f.name}({', '.join(parameters)}) {f'-> {f.result} ' if f.result else ''}{{")
        write_block(lines, f.body, "    ")
        lines.append("}")
    return lines


def domain_heading(program, name):
    grid = program.grids.get(name)
    if not grid:
        return f"domain {name} {'unordered ' * (name in program.unordered())}{{"
    axes = ", ".join(axis for axis, wraps in zip("xyz", grid.periodic, strict=False) if wraps)
    return f"grid {name}({len(grid.periodic)}) halo {grid.halo} {f'periodic({axes}) ' if axes else ''}{{"


def source_of(program):
    """Also gives each statement its line."""
    lines = [f"param {name}: {of};" for name, of in program.params.items()]
    lines += [f"const {name} = {spell(values)};" for name, values in program.tables.items()]
    for domain in sorted({member.domain for member in program.members.values()}):
        members = [
            f"plane {name}: {member.type} {member.policy};" if member.policy else f"field {name}: {member.type};"
            for name, member in program.members.items()
            if member.domain == domain
        ]
        members += [
            f"index {name}: {key};" for name, key in program.indexes.items() if program.members[key].domain == domain
        ]
        opening = domain_heading(program, domain)
        lines += [opening, *(f"    {member}" for member in members), "}"] if domain else members
    return "\n".join(write_functions(lines, program)) + "\n"

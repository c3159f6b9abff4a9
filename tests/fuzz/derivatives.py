"""Programs that differentiate polynomials of small whole numbers through control flow, arrays, calls and groups."""

from expressions import number
from loops import REAL, Groups
from syntax import Expr, Stmt, Type


class Derivatives(Groups):
    tame = True
    on_floats = ("fma",)
    counts = ((1, 4), (3, 4), (5, 2), (19, 3))
    group_weight = 0.3

    def __init__(self, random):
        super().__init__(random)
        self.scalars, self.style, self.uniformity = ["i64", "f64", "f64", "f64"], "mixed", 0.1
        self.idioms = 0
        self.lengths[1] = min(self.lengths[1], 9)  # or nested derivatives pass the limit on local arrays

    def differentiation(self, depth):
        """The derivatives are in the block of their variable, so no loop can feed them back."""
        of = Type("f64", self.random.choice([0, *self.lengths]))
        statements = [Stmt("let", (self.expr(of, 1),))]
        x = self.declare("d", of)
        statements[0].name = x.detail
        y = Expr("name", Type("f64", self.random.choice([0, *self.lengths])), detail=self.fresh("v"))
        part = self.part_of(x)
        part = Expr("sum", REAL, (part,)) if part.type.length else part
        statements.append(Stmt("var", (Expr("*", y.type, (self.expr(y.type, 1), part)),), y.detail))
        self.readable += [x, y, x]
        for _ in range(self.random.randint(1, 2)):
            statements += self.block(depth)
            output = Type("f64", 0 if of.length else self.random.choice([0, y.type.length]))
            whole = y if y.type == output else Expr("sum", REAL, (y,))
            e = Expr("*", output, (whole, self.expr(output, 2)))
            slope = Expr("jacobian" if output.length else "grad", output if output.length else of, (e, x))
            value = Expr("+", slope.type, (slope, number("f64", 0)))  # the sign of a zero is left open
            y = self.declare("v", value.type)
            statements.append(Stmt("var", (value,), y.detail))
            if self.function.kind != "fn":
                statements.append(Stmt("+=", (self.seen(), self.observe(y))))
            else:
                statements += self.assignment()
        return statements

    def weights(self, depth):
        return super().weights(depth) | {"differentiation": 1.5 * (depth > 0)}

    def main_part(self, depth):
        return self.differentiation(depth - 1) if self.function.kind == "kernel" else self.block(depth - 1)

"""Programs whose kernels have local matrices, in role m. Only their parts and products take part in expressions."""

from loops import Visits
from syntax import Expr, Stmt, Type


class Matrices(Visits):
    def __init__(self, random):
        super().__init__(random)
        self.matrices = []

    def pieces(self, m, depth):
        """A cell, a row and a column."""
        scalar, columns = m.type.scalar, m.type.columns
        rows = m.type.length // columns
        r, c = self.index(rows, depth), self.index(columns, depth)
        return [
            Expr("cell", Type(scalar), (m, r, c)),
            Expr("row", Type(scalar, columns), (m, r)),
            Expr("column", Type(scalar, rows), (m, c)),
        ]

    def borrowed(self, of, depth):
        if not self.matrices or self.uniform or self.chance(0.3):
            return super().borrowed(of, depth)
        m = self.random.choice(self.matrices)
        cell, row, column = self.pieces(m, depth - 1)
        choices = [cell, row, column]
        if m.type.scalar != "bool" and self.chance(0.5):
            choices = [
                Expr("matmul", column.type, (m, self.expr(row.type, 0))),
                Expr("matmul", row.type, (self.expr(column.type, 0), m)),
            ]
        choices = [e for e in choices if e.type.length == of.length]
        return Expr("cast", of, (self.random.choice(choices),)) if choices else super().borrowed(of, depth)

    def assignment(self):
        if not self.matrices or self.chance(0.5):
            return super().assignment()
        place = self.random.choice(self.pieces(self.random.choice(self.matrices), 1))
        kind = "=" if place.type.scalar == "bool" else self.random.choice(["=", "+=", "-=", "*="])
        return [Stmt(kind, (place, self.expr(place.type, 2)))]

    def main_part(self, depth):
        if self.function.kind != "kernel":
            return self.block(depth - 1)
        statements = []
        for _ in range(2):
            row, rows = self.any_type(1), self.lengths[0]
            of = Type(row.scalar, rows * row.length, row.length)
            value = Expr("matrix", of, tuple(self.expr(row, 1) for _ in range(rows)))
            self.matrices.append(Expr("name", of, detail=self.fresh("m")))
            statements.append(Stmt("var", (value,), self.matrices[-1].detail))
        statements += super().main_part(depth)
        statements += [Stmt("+=", (self.seen(), self.observe(m))) for m in self.matrices]
        self.matrices = []
        return statements

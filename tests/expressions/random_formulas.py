"""Seeded random formulas, in the syntax that Python and `Expression` share."""

_FUNCTIONS = ["abs", "sqrt", "exp", "ln", "log10", "log2", "sin", "cos", "atan", "tanh", "asinh"]


def make_formula(rng, depth=4, is_smooth=False):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["x", "y", "z", "x", "y", "2.0", "0.5", "3e-1", "pi"])
    a, b, c = (make_formula(rng, depth - 1, is_smooth) for _ in range(3))
    forms = [
        f"{a} + {b}", f"{a} - {b}", f"{a}*{b}", f"{a}/{b}", f"({a})**{rng.choice('xy2')}",
        f"x**-({a})", f"-{a}", f"({a})", f"{rng.choice(_FUNCTIONS)}({a})", f"min({a}, {b})",
        f"max({a}, {b}, {c})",
    ]  # fmt: skip
    if not is_smooth:
        forms += [f"({a} < x <= {b})", f"(not {a} > y or z < {b} and x != y)", f"ceil({a} + 0.123)"]
    return rng.choice(forms)

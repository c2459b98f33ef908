"""Usage: compare_conditions.py HARNESS ROUNDS. Counts random spaces with the harness and with Python."""

import itertools
import json
import random
import subprocess
import sys

VALUES = {"a": [-7, -2, 1, 3, 8, 32], "b": [-3, 1, 2, 5, 16], "c": [-1.5, 0.25, 2.0]}
ATOMS = ["a", "b", "c", "a", "b", "1", "2", "3", "7", "0.5", "True"]
OPERATORS = ["+", "-", "*", "/", "//", "%", "<", "<=", "==", "!=", ">", ">=", "and", "or", "&", "|", "^"]
FORMS = [f"@ {operator} @" for operator in OPERATORS] + [
    "(@)",
    "(@)",
    "-@",
    "(not @)",
    "(@) ** 2",
    "(@ if @ else @)",
    "@ < @ <= @",
    "@ in [@, @]",
    "min(@, @)",
    "abs(@)",
    "int(@)",
    "round(@)",
    "[@, @][b > 1]",
    "sum([i * (@) for i in range(b) if @])",
]


def expression(rng, depth):
    if depth == 0:
        return rng.choice(ATOMS)
    first, *rest = rng.choice(FORMS).split("@")
    return first + "".join(expression(rng, rng.randrange(depth)) + text for text in rest)


def python_count(text):
    try:
        return sum(
            bool(eval(text, dict(zip(VALUES, point, strict=True))))
            for point in itertools.product(*VALUES.values())
        )
    except (ZeroDivisionError, TypeError):
        return None


def harness_count(harness, text):
    parameters = [{"Name": name, "Type": type(v[0]).__name__, "Values": v} for name, v in VALUES.items()]
    kernel = {
        "Language": "CUDA",
        "KernelName": "k",
        "KernelFile": "k",
        "ProblemSize": 1,
        "LocalSize": {"X": 1},
    }
    space = {"TuningParameters": parameters, "Conditions": [{"Expression": text}]}
    with open("spec.json", "w") as file:
        json.dump({"ConfigurationSpace": space, "KernelSpecification": kernel}, file)
    run = subprocess.run(
        [harness, "tune", "spec.json", "--dry-run"], capture_output=True, text=True, check=False
    )
    assert run.returncode in (0, 2), (text, run.stderr)
    return int(run.stdout.split()[0]) if run.returncode == 0 else None


def main():
    rng, rounds, counted = random.Random(1), int(sys.argv[2]), 0
    for _ in range(rounds):
        text = expression(rng, 4)
        expected, got = python_count(text), harness_count(sys.argv[1], text)
        assert got == expected, f"{text}: {got} points, and {expected} in Python"
        counted += expected is not None
    assert counted > rounds / 2


main()

"""Generates option strings for the probe: plausible ones, with the slips that people make."""

import random
import shlex

MACROS = ["MA", "MB", "MC"]
FLAGS = shlex.split("""
    -w -g -cl-mad-enable -cl-fast-relaxed-math -cl-denorms-are-zero -cl-opt-disable
    -cl-no-signed-zeros -cl-finite-math-only -cl-unsafe-math-optimizations -cl-kernel-arg-info
    -cl-single-precision-constant -cl-fp32-correctly-rounded-divide-sqrt -Werror
    -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL3.0
""")
RISKY = shlex.split("""
    -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp -O0 -O2 -Wall
    -cl-std=CL1.0 -cl-std=CL2.0 -cl-std=CL3.1 -cl-std=cl1.2 -cl-std=cl3.0 -cl-std=CLC++
    '-cl-std="CL1.2"' '"-w"' -cl-mad-enabel -cl-nv-verbose -cl-nv-maxrregcount=64
    -cl-nv-opt-level=2 -UMA -Wno-unused -Werror=shadow -profiling -gline-tables-only -coverage
    -spir-std=1.2 -cl-intel-no-prera-scheduling -cl-intel-256-GRF-per-thread -create-library
    -save-temps stray -enable-link-options '-x clc' '-x clc++' '-x spir' '-s k.cl' '-U MB' '""'
""")
LINK = shlex.split("""
    -cl-denorms-are-zero -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only
    -cl-fast-relaxed-math -create-library -create-library -enable-link-options -cl-no-subgroup-ifp
    -cl-uniform-work-group-size -cl-mad-enable -g -w -DMA=1 -cl-std=CL1.2 -cl-nv-verbose -O2
    -cl-opt-disable -cl-strict-aliasing
""")
VALUES = ["1", "42u", "float4", "0.5f", "(1+2)", "{0,1}", "a=b", "-3", "", "x y", "unsigned int"]
LITERALS = ["'a'", "'\\n'", '"text"', '"a b"']
DIRECTORIES = ["inc", "a/b", "a b", "x  y", "o'neil", "déjà", "C:\\k", "C:\\k\\", "\\\\srv\\k"]


def quote(rng: random.Random, head: str, value: str) -> str:
    """`head` and `value` as one word, in one of the ways that people try."""
    escaped = value.replace('"', '\\"')
    careful = [f'"{head}{escaped}"', f'{head}"{escaped}"']
    careless = [f"'{head}{value}'", f"{head}'{value}'", head + escaped.replace(" ", "\\ ")]
    bare = [head + value] * (1 if " " in value else 8)
    return rng.choice(careful * 2 + careless + bare)


def option(rng: random.Random) -> str:
    kind, gap = rng.random(), rng.choice(["", " "])
    if kind < 0.40:
        name = rng.choice(MACROS)
        value = rng.choice(LITERALS if rng.random() < 0.2 else VALUES)
        return f"-D{gap}" + (name if rng.random() < 0.15 else quote(rng, f"{name}=", value))
    if kind < 0.60:
        return f"-I{gap}{quote(rng, '', rng.choice(DIRECTORIES))}"
    return rng.choice(FLAGS if kind < 0.88 else RISKY)


def generate(count: int, seed: int) -> list[tuple[str, str]]:
    """Distinct pairs of a stage and a string."""
    rng = random.Random(seed)
    found: dict[tuple[str, str], None] = {}
    while len(found) < count:
        stage = rng.choices(["build", "compile", "link"], [7, 1, 2])[0]
        length = rng.randint(1, 4)
        words = (
            rng.sample(LINK, length) if stage == "link" else [option(rng) for _ in range(length)]
        )
        gaps = rng.choices([" ", "  ", "\t", "\n"], [40, 4, 1, 1], k=length)
        found[stage, "".join(word + gap for word, gap in zip(words, gaps)).rstrip(" ")] = None
    return list(found)

#!/usr/bin/env python3
"""Compares a runtime's profile with the real runtime.

    probe.py predict OPTDUMP RUNTIME > cases.jsonl   generate strings, rewrites and predictions
    probe.py measure cases.jsonl                     try them on the first OpenCL device

The steps are separate so that the second can run on a machine with no Rust. It prints each
disagreement, and exits with 1 if there is any.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import opencl
from probe_strings import MACROS, generate

Json = dict[str, Any]
EMPTY_KERNEL = "kernel void probe(global char *out) { out[0] = 0; }"
REWRITE_FOR = "nvidia,pocl,intel-cpu"


def optdump(program: str, *args: str) -> Json:
    output = subprocess.run([program, *args], capture_output=True, check=False).stdout
    report: Json = json.loads(output)
    return report


def prediction(report: Json) -> Json:
    if not report["ok"]:
        return {"ok": False, "cl_error": report["cl_error"]}
    found = report["preprocessor"]
    macros = {name: found["macros"].get(name) for name in MACROS}
    return {"ok": True, "macros": macros, "directories": found["directories"]}


def predict(args: argparse.Namespace) -> int:
    for stage, text in generate(args.count, args.seed):
        flags = ["--json", "--stage", stage]
        report = optdump(args.optdump, *flags, "--runtime", args.runtime, "--", text)
        print(json.dumps({"kind": "string", "stage": stage, "text": text, **prediction(report)}))
        check = optdump(args.optdump, "check", *flags, "--runtime", REWRITE_FOR, "--", text)
        if rewrite := check["rewrite"]:
            # A rewrite must give what was meant, whatever the profile says.
            reading = ["--runtime", check["meaning_from"]] if check["meaning_from"] else []
            meant = prediction(optdump(args.optdump, *flags, *reading, "--", text))
            read = optdump(args.optdump, *flags, "--runtime", args.runtime, "--", rewrite)
            meant["directories"] = read["preprocessor"]["directories"]
            print(json.dumps({"kind": "rewrite", "stage": stage, "text": rewrite, **meant}))
    return 0


def reporting_kernel(directories: int) -> str:
    """Writes a field for each macro, then one for each directory whose header it finds."""
    # The brackets let a value hold commas; NVIDIA refuses variadic macros below OpenCL C 3.0.
    lines = ["#define QUOTE(x) #x", "#define SHOW(x) QUOTE((x))", "constant char text[] ="]
    for name in MACROS:
        lines += [f"#ifdef {name}", f"SHOW({name})", "#endif", '"|"']
    for index in range(directories):
        lines += [f"#if __has_include(<probe{index}.h>)", '"found"', "#endif", '"|"']
    copy = "for (unsigned i = 0; i < sizeof text; i++) out[i] = text[i];"
    return "\n".join([*lines, ";", f"kernel void probe(global char *out) {{ {copy} }}"])


def observe(case: Json) -> Json:
    """What the device does with one case. Runs in a process of its own, as a runtime may crash."""
    device = opencl.Device()
    try:
        device.program(case["stage"], EMPTY_KERNEL, case["text"])
    except opencl.CallFailed as failure:
        return {"ok": False, "cl_error": failure.code}
    if not case["ok"] or case["stage"] == "link" or "-create-library" in case["text"]:
        return {"ok": True}
    # Only paths below the current folder can be made.
    local = [path for path in case["directories"] if not Path(path).is_absolute()]
    for index, path in enumerate(local):
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, f"probe{index}.h").touch()
    try:
        program = device.program(case["stage"], reporting_kernel(len(local)), case["text"])
        lines = device.run(program, 4096).split(b"\0")[0].decode().split("|")
    except opencl.CallFailed:
        # A value such as a lone quote can be defined, but not used.
        return {"ok": True}
    macros = {name: line[1:-1] if line else None for name, line in zip(MACROS, lines)}
    lost = [path for path, line in zip(local, lines[len(MACROS) :]) if not line]
    return {"ok": True, "macros": macros, "lost": lost}


def observe_apart(case: Json) -> Json:
    command = [sys.executable, str(Path(__file__).resolve()), "observe", json.dumps(case)]
    with tempfile.TemporaryDirectory() as folder:
        try:
            done = subprocess.run(command, capture_output=True, cwd=folder, timeout=60, check=False)
            seen: Json = json.loads(done.stdout.splitlines()[-1])
        except (subprocess.TimeoutExpired, ValueError, IndexError):
            return {"ok": False, "cl_error": "crash"}
    return seen


def same_macro(seen: str | None, predicted: str | None) -> bool:
    if seen is None or predicted is None:
        return seen == predicted
    if "\\" in predicted:
        # Outside a literal, a backslash does not survive being turned into a string.
        return ("#define" in seen) == ("#define" in predicted)
    return seen.split() == predicted.split()


def outcome(case: Json, seen: Json) -> str:
    if case["ok"] != seen["ok"]:
        return "FALSE ACCEPT" if case["ok"] else "false refusal"
    if not case["ok"]:
        return "agrees" if case["cl_error"] == seen["cl_error"] else "agrees but for the code"
    if not all(
        same_macro(text, case["macros"][name]) for name, text in seen.get("macros", {}).items()
    ):
        return "WRONG MACRO"
    return "WRONG DIRECTORY" if seen.get("lost") else "agrees"


def measure(args: argparse.Namespace) -> int:
    print(opencl.Device().describe())
    cases = [json.loads(line) for line in Path(args.cases).read_text().splitlines()]
    totals: Counter[tuple[str, str]] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for case, seen in zip(cases, pool.map(observe_apart, cases)):
            result = outcome(case, seen)
            totals[case["kind"], result] += 1
            totals[case["kind"], "(with values seen by a kernel)"] += "macros" in seen
            if result != "agrees":
                print(f"{result}: {case['kind']} {case['stage']} {case['text']!r}: saw {seen}")
    for (kind, result), count in sorted(totals.items()):
        print(f"{kind}s: {count} {result}")
    return int(any(not result.startswith(("agrees", "(")) for _, result in totals))


def observe_one(args: argparse.Namespace) -> int:
    print("\n" + json.dumps(observe(json.loads(args.case))))
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    steps = parser.add_subparsers(required=True)
    step = steps.add_parser("predict")
    step.add_argument("optdump")
    step.add_argument("runtime")
    step.add_argument("--count", type=int, default=300)
    step.add_argument("--seed", type=int, default=1)
    step.set_defaults(run=predict)
    step = steps.add_parser("measure")
    step.add_argument("cases")
    step.set_defaults(run=measure)
    step = steps.add_parser("observe")
    step.add_argument("case")
    step.set_defaults(run=observe_one)
    args = parser.parse_args()
    return int(args.run(args))


if __name__ == "__main__":
    sys.exit(main())

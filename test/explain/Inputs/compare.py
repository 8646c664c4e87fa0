"""Holds the JSON report of measured.cpp to what that program prints on standard input."""

import json
import sys
from pathlib import Path
from typing import Any


def claims(coroutine: Any, instance: Any) -> tuple[set[str], list[str]]:
    """What the program should say of the layout, in any order, and of the states, in order."""
    runtime = {member["name"] for member in coroutine["members"] if member["role"] == "runtime"}
    objects = [field for field in instance["fields"] if field["hasDestructor"]]
    assert runtime >= {"resume_entry", "destroy_entry", "label"}
    layout = {f"field {each['offset']} {each['size']} {each['name']}" for each in objects}
    names = {each["name"] for each in objects}
    states = []
    for index, state in enumerate(coroutine["states"]):
        states.append(f"state {index}")
        states += [f"alive {name}" for name in sorted(names & {"promise", *state["alive"]})]
        states += [f"destroys {name}" for name in state["destroys"]]
    return layout | {f"size {instance['size']}"}, states


def main() -> None:
    report = json.loads(Path(sys.argv[1]).read_text())
    claimed = {
        instance["name"]: claims(coroutine, instance)
        for coroutine in report["coroutines"]
        for instance in coroutine["instances"]
    }
    for run in sys.stdin.read().split("instance ")[1:]:
        name, *lines = run.splitlines()
        layout = {line for line in lines if line.startswith(("field", "size"))}
        states = [line for line in lines if line not in layout]
        expected = claimed.pop(name)
        assert layout == expected[0], (name, layout ^ expected[0])
        assert states == expected[1], (name, states, expected[1])
    assert not claimed, f"never ran: {list(claimed)}"


main()

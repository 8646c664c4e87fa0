"""Holds a JSON report to what observer.cpp saw of the same program, which is on standard input."""

import json
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

# Whether one of these holds a traced object depends on more than its type.
VARIABLE_TYPES = re.compile(r"optional|\(a (nested )?frame|lambda|^Local")


@dataclass(frozen=True)
class Destruction:
    """One call of destroy(). Objects are known by their offsets."""

    label: int | None  # None at the final suspension.
    living: tuple[int, ...]
    deaths: tuple[int, ...]


class Untrue(Exception):
    pass


class Claim:
    """What the report says of one instance in the state that it was destroyed in."""

    def __init__(self, instance: Any, seen: Destruction) -> None:
        states = {each["state"]: each for each in instance["states"]}
        label = max(states) if seen.label is None else seen.label
        if label not in states:
            raise Untrue(f"it is said to have no state {label}")
        self.state, self.seen = states[label], seen
        alive = {"promise", *self.state["alive"]}
        self.fields = {each["name"]: each for each in instance["fields"] if each["name"] in alive}
        self.occupied = {self.field_at(offset) for offset in seen.living}

    def field_at(self, offset: int) -> str:
        found = [
            name
            for name, field in self.fields.items()
            if 0 <= offset - field["offset"] < field["size"]
        ]
        # Two arms of a `?:` that has been left may share storage. Either may be the one.
        if not found or (len(found) > 1 and not set(found) <= set(self.state["conditional"])):
            raise Untrue(f"the object at {offset} is in {found or 'no live field'}")
        return "|".join(found)

    def check_deaths(self) -> None:
        # The members of an aggregate that is being built are destroyed by fields of their own.
        # What lies in a nested frame is destroyed by the task that owns that.
        rooms = [name for name, field in self.fields.items() if field["type"] == "(a nested frame)"]
        passive = {*self.state["incomplete"], *rooms}
        fields = map(self.field_at, self.seen.deaths)
        died = [name for name, _ in groupby(f for f in fields if f not in passive)]
        listed = iter(self.state["destroys"])
        if not all(any(each in name.split("|") for each in listed) for name in died):
            raise Untrue(f"{died} were destroyed, in that order")
        if sorted(self.seen.deaths) != sorted(self.seen.living):
            raise Untrue("an object outlived its frame")

    def check_lives(self, traced: set[str]) -> None:
        doubtful = {*self.state["conditional"], *self.state["incomplete"]}
        if strays := set(self.state["destroys"]) - set(self.fields):
            raise Untrue(f"{strays} are said to be destroyed, and not to be alive")
        for name, field in self.fields.items():
            if field["type"] in traced and name not in doubtful | self.occupied:
                raise Untrue(f"{name} is said to be alive, and holds nothing")

    def types_with_objects(self) -> set[str]:
        types = {field["type"] for name, field in self.fields.items() if name in self.occupied}
        return {each for each in types if not VARIABLE_TYPES.search(each)}


def claims_for(instances: list[Any], seen: set[Destruction], traced: set[str]) -> list[Claim]:
    """Some one instance has to fit all that was seen of one resume entry."""
    faults = []
    for instance in instances:
        claims = []
        try:
            for each in seen:
                claims.append(claim := Claim(instance, each))
                claim.check_deaths()
                claim.check_lives(traced)
            return claims
        except Untrue as fault:
            faults.append(f"{instance['name']}: {fault}, in {each}")
    raise Untrue("\n".join(faults) or "the report lacks a coroutine that ran")


def check_comments(coroutine: Any) -> int:
    """The comment on a `case` lists live objects, and all those of the body that are destroyed."""
    text = "\n".join(line["text"] for line in coroutine["lowered"])
    if len(re.findall(r"DECORO_COROUTINE|DECORO_ABOUT|make_element", text)) != 1:
        return 0
    late = {"promise"} | {m["name"] for m in coroutine["members"] if m["role"] == "parameter"}
    fields = {member["name"] for member in coroutine["members"]}
    comments = re.findall(r"goto resume_+(\d+);  // alive: (?!.*and more)([\w, ]*)", text)
    for label, listed in comments:
        state, names = coroutine["states"][int(label)], listed.strip().split(", ")
        destroyed = [name for name in state["destroys"] if name not in late]
        if [name for name in names if name in destroyed] != destroyed or not all(
            name in state["alive"] for name in names if name in fields
        ):
            raise Untrue(f"{coroutine['name']}: the comment says {names}, and the report {state}")
    return len(comments)


def main() -> None:
    coroutines = json.loads(Path(sys.argv[1]).read_text())["coroutines"]
    instances: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for each in coroutines:
        lines = " ".join(str(state["line"]) for state in each["states"][:-1])
        instances[each["name"], lines] += each["instances"]

    seen: dict[tuple[str, str, object], set[Destruction]] = defaultdict(set)
    for name, lines, entry, label, *offsets in map(json.loads, set(sys.stdin)):
        living, deaths = (tuple(map(int, each.split())) for each in offsets)
        destruction = Destruction(label if entry else None, living, deaths)
        seen[name, lines, entry or destruction].add(destruction)

    # The first round learns which types always hold a traced object.
    traced: set[str] = set()
    for _ in range(2):
        claims = [c for key in seen for c in claims_for(instances[key[:2]], seen[key], traced)]
        traced = {each for claim in claims for each in claim.types_with_objects()}
    print(len(claims), "destructions agree")
    print(sum(bool(claim.state["conditional"]) for claim in claims), "have conditional objects")
    print(sum(map(check_comments, coroutines)), "comments agree")


try:
    main()
except Untrue as fault:
    sys.exit(f"untrue: {fault}")

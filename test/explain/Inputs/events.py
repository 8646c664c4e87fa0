"""Prints the events of a trace, once it has checked what a viewer of such files relies on."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

# What may come next in a coroutine's life.
FOLLOWS = {
    "": {"create"},
    "create": {"resume", "destroy"},
    "resume": {"suspend", "finish"},
    "suspend": {"resume", "destroy"},
    "finish": {"destroy"},
}


def slices_of(events: list[Any]) -> dict[int, list[tuple[float, float]]]:
    """By track. Each `E` ends a `B`, and time never runs back."""
    slices = defaultdict(list)
    opened: dict[int, float] = {}
    for each in events:
        track = each.get("tid")
        if each["ph"] == "B":
            assert track not in opened, each
            opened[track] = each["ts"]
        elif each["ph"] == "E":
            assert opened[track] < each["ts"], each
            slices[track].append((opened.pop(track), each["ts"]))
        elif each["ph"] == "X":
            slices[track].append((each["ts"], each["ts"] + each["dur"]))
    for track, start in opened.items():
        slices[track].append((start, float("inf")))
    return slices


def wakers_of(events: list[Any]) -> dict[tuple[int, float], int]:
    """For the track and the time at which each arrow ends, the track that it starts from."""
    slices = slices_of(events)
    starts = {each["id"]: each for each in events if each["ph"] == "s"}
    wakers = {}
    for end in (each for each in events if each["ph"] == "f"):
        start = starts.pop(end["id"])
        assert start["ts"] < end["ts"]
        for point in (start, end):
            assert any(begin <= point["ts"] < stop for begin, stop in slices[point["tid"]]), point
        wakers[end["tid"], end["ts"]] = start["tid"]
    assert not starts
    return wakers


def main() -> None:
    trace = json.loads(Path(sys.argv[1]).read_text())
    events = trace["traceEvents"]
    names = {
        each["tid"]: each["args"]["name"] for each in events if each.get("name") == "thread_name"
    }
    wakers = wakers_of(events)
    latest: dict[int, str] = defaultdict(str)
    for each in (each for each in events if each.get("cat") == "decoro"):
        track, what = each["tid"], each["args"]
        if what["event"] not in ("await", "transfer"):
            assert what["event"] in FOLLOWS[latest[track]], each
            latest[track] = what["event"]
        text = f"thread {what['thread']}: {what['event']} {names[track]} line {what['line']}"
        if what["other"]:
            text += f" {names[what['other']]}"
        if what["event"] == "resume":
            text += f", woken by {names[wakers[track, each['ts']]]}"
        print(text)
    print(trace["otherData"]["dropped"], "dropped")


main()

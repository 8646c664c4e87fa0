"""Rules for arguments that must stay where they were built until the full-expression ends."""

from .declarations import declaration
from .expressions import awaited, element
from .scope import Capture, Role, Scope, View, require, rule
from .tree import Node, Sort, code, infix, joined

# By value


@rule(Sort.AWAITABLE, "by-value-arguments", weight=2)
def watched_parameter(s: Scope) -> Node:
    if s.chance(0.3):
        return code("watchCopy($)", element(s))
    if s.chance(0.3):
        return code("watchPinned(Pinned($), $)", s.number(), s.inert())
    callee = s.pick(["watchInSight", "watchAny", "Watcher().watch", "(*watchInSight)"])
    return code(f"{callee}(Pinned($))", s.number())


@rule(Sort.AWAITABLE, "by-value-arguments", weight=4)
def watched_dependent_parameter(s: Scope) -> Node:
    return code("watchAny(${$})", s.use(Role.OBJECT_TYPE), s.number())


@rule(Sort.NUMBER, "by-value-arguments", weight=0.4)
def yielded_parameter(s: Scope) -> Node:
    require(s.may_suspend and s.has("yield"))
    return infix("co_yield Pinned($)", s.number())


def minted(s: Scope) -> Node:
    return awaited(s, "Mint($)", s.inert())


@rule(Sort.NUMBER, "by-value-arguments", weight=0.7)
def awaited_arguments(s: Scope) -> Node:
    if s.chance(0.5):
        return code("redeem($, $)", minted(s), minted(s))
    return code("redeemInSight($, $, $)", minted(s), s.inert(), minted(s))


@rule(Sort.AWAITABLE, "by-value-arguments", weight=0.5)
def watched_awaited_argument(s: Scope) -> Node:
    return code("watchSecond($, $)", minted(s), minted(s))


# Lists


def numbers(s: Scope) -> Node:
    """A braced list. One of literals may be taken for a constant."""
    count, constant = s.pick([1, 2, 2, 3]), s.chance(0.4)
    made = [code(s.literal()) if constant else s.number() for _ in range(count)]
    return code("{$}", joined(", ", made))


@rule(Sort.AWAITABLE, "list-constructors", weight=2.5)
def list_behind_argument(s: Scope) -> Node:
    if s.has("initializer-lists") and s.chance(0.2):
        return code("watchGathered({$, $})", element(s), element(s))
    pattern = s.pick(
        [
            "watchListed($)",
            "watchListed(Listed$)",
            "scanSlice($)",
            "scanSliceAt($)",
            "scanVector($)",
        ]
    )
    return code(pattern, numbers(s))


@rule(Sort.NUMBER, "list-constructors", weight=0.5)
def listed_temporary(s: Scope) -> Node:
    if s.chance(0.3):
        return code("Listed($, $).read()", s.number(), s.inert())
    return code("Listed$.read()", numbers(s))


@rule(Sort.STATEMENT, "list-constructors", weight=0.7)
def listed_object(s: Scope) -> Node:
    pattern = s.pick(["Listed $$;", "Listed $ = $;", "const Listed &$ = $;", "auto $ = Listed$;"])
    view = View(Role.NUMBER, "$.read()")
    return declaration(s, pattern, s.symbol(), numbers(s), Capture.REFERENCE, view)

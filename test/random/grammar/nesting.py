"""Rules for awaited calls whose frames may be nested, and for those that only look so."""

from .expressions import awaited
from .scope import Role, Scope, require, rule
from .tree import Node, Sort, code


def call(s: Scope, role: Role) -> Node:
    """The calls are rationed, since their running times multiply."""
    callee = s.use(role)
    require(s.supply.calls > 0)
    s.supply.calls -= 1
    return code("$($)", callee, s.number())


@rule(Sort.NUMBER, "nesting", leaf=True, weight=8)
@rule(Sort.SIMPLE, "nesting", leaf=True, weight=6)
def nested_call(s: Scope) -> Node:
    require(s.may_suspend and s.nesting < 6)
    return awaited(s, "$", call(s, Role.NESTABLE))


@rule(Sort.AWAITABLE, "nesting", weight=3)
def moved_task(s: Scope) -> Node:
    return code("moved($)", call(s, Role.NESTABLE))


@rule(Sort.AWAITABLE, "nesting", weight=8)
def relayed_task(s: Scope) -> Node:
    return code(s.pick(["relay($)", "relay(relay($))"]), call(s, Role.MARKED))

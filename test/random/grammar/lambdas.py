"""Rules for lambdas, ordinary and coroutine, and the function bodies that all coroutines share."""

from dataclasses import replace

from .declarations import NUMBER, OBJECT
from .expressions import awaited, element
from .scope import Capture, Role, Scope, View, feature, require, rule
from .statements import readings, return_statement, statements
from .tree import Node, Sort, as_sort, code, joined

GENERIC_LAMBDAS = feature("generic-lambdas")
INIT_CAPTURES = feature("init-captures")
RETURN_TYPES = ("Task", "Task", "Task", "Job", "Job", "Custom", "Custom", "Scarce")


def function_scope(outer: Scope, returns: str | None) -> Scope:
    """The scope of a function's parameters. It sees all that `outer` does."""
    suspends = returns is not None
    return outer.inner(
        returns=returns, may_suspend=suspends, may_return=True, exits=(), labels=set(), nesting=0
    )


def coroutine_body(s: Scope, made: list[Node]) -> Node:
    """Ends the statements so that they are a coroutine, whichever of them are taken out."""
    flows_off = s.returns == "Job" and s.chance(0.7)
    last = code("co_await Pause(0u);") if flows_off else return_statement(s)
    return as_sort(Sort.COROUTINE, code("{\n$\n}", joined("\n", [*made, *readings(s), last])))


def captures(outer: Scope, s: Scope, mutable: bool) -> Node:
    """Chooses a capture list, and leaves in `s` only what it reaches.

    The order in which captures are initialised is unspecified, so at most one shows in the trace.
    """
    default = outer.pick(["&", "&", "=", "", ""])
    listed = [code(default)] if default else []
    has_this = any(entity.capture is Capture.THIS for entity in outer.entities.values())
    # Clang 22 would copy the object into an enclosing lambda too, if that has not named `this`.
    copies_this = has_this and outer.chance(0.2) and not outer.implicit_this
    s.implicit_this = bool(default) and not copies_this
    if copies_this or (has_this and not default):
        listed.append(code("*this" if copies_this else "this"))
    may_show = not copies_this
    for name, entity in outer.entities.items():
        kind = entity.capture
        if kind is Capture.THIS and copies_this and not mutable:
            s.entities[name] = entity.read_only()
        if kind in (Capture.FREE, Capture.THIS) or (default == "&" and kind is not Capture.NEVER):
            continue
        del s.entities[name]
        if kind is Capture.NEVER or outer.chance(0.3):
            continue
        is_pack = kind in (Capture.PACK, Capture.COPIED_PACK)
        copyable = is_pack or kind is Capture.SCALAR or (kind is Capture.OBJECT and may_show)
        copied = copyable and (outer.chance(0.6) or kind is Capture.COPIED_PACK)
        may_show &= not (copied and kind is Capture.OBJECT)
        views = tuple(view for view in entity.views if view.role is not Role.THROWABLE)
        s.entities[name] = replace(
            entity, views=views, capture=Capture.COPIED_PACK if is_pack and copied else kind
        )
        if copied and not mutable:
            s.entities[name] = s.entities[name].read_only()
        if not (copied and default == "="):
            dots = "..." if is_pack else ""
            listed.append(code(f"{'' if copied else '&'}${dots}", entity.symbol))
            s.taken.add(name)
    if may_show and s.has(INIT_CAPTURES) and s.chance(0.3):
        listed.append(init_capture(outer, s, mutable))
    return code("[$]", joined(", ", listed))


def init_capture(outer: Scope, s: Scope, mutable: bool) -> Node:
    # In `[=, x = x + 1]` and the like, the initialiser sees the outer name.
    symbol, outer = s.symbol(), outer.sealed().inner(in_capture=True)
    if s.chance(0.5):
        value, capture, view = outer.number(), Capture.SCALAR, NUMBER
    else:
        value, capture, view = code("Obj{$}", element(outer)), Capture.OBJECT, OBJECT
    return code("$ = $", s.bind(symbol, capture, replace(view, writable=mutable)), value)


def lambda_(outer: Scope, returns: str | None) -> Node:
    """A lambda that takes a number. Unless it `returns` a coroutine type, it gives a number."""
    require(not outer.in_capture)  # Clang 22 can take the lambda's own parameter for a capture.
    s, mutable = function_scope(outer, returns), outer.chance(0.3)
    introducer = captures(outer, s, mutable)
    type_ = "auto" if s.has(GENERIC_LAMBDAS) and s.chance(0.3) else "unsigned"
    parameter = s.bind(s.symbol(), Capture.SCALAR, NUMBER)
    if returns:
        s.supply.fuel += 1
        body = coroutine_body(s, [s.make(Sort.STATEMENT) for _ in range(s.pick([1, 2]))])
    else:
        body = code("{\n$\n$\n}", statements(s, 1) if s.chance(0.4) else "", return_statement(s))
    pattern = f"$({type_} $) {'mutable ' * mutable}-> {returns or 'unsigned'} $"
    return code(pattern, introducer, parameter, body)


@rule(Sort.STATEMENT, "closures", weight=2)
def closure(s: Scope) -> Node:
    symbol = s.symbol()
    value = lambda_(s, None)
    return code("auto $ = $;", s.bind(symbol, Capture.REFERENCE, View(Role.FUNCTION)), value)


@rule(Sort.NUMBER, "closures", weight=0.7)
def called_closure(s: Scope) -> Node:
    return code("$($)", lambda_(s, None), s.number())


@rule(Sort.STATEMENT, "lambda-coroutines", weight=3)
def coroutine_closure(s: Scope) -> Node:
    require(s.may_suspend)
    symbol = s.symbol()
    value = lambda_(s, s.pick(RETURN_TYPES))
    return code("auto $ = $;", s.bind(symbol, Capture.REFERENCE, View(Role.COROUTINE)), value)


@rule(Sort.NUMBER, "lambda-coroutines", weight=1.5)
@rule(Sort.SIMPLE, "lambda-coroutines")
def awaited_closure(s: Scope) -> Node:
    require(s.may_suspend)
    return awaited(s, "$($)", lambda_(s, s.pick(RETURN_TYPES)), s.number())

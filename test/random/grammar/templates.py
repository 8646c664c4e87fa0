"""Rules that use template parameters: dependent types, `if constexpr`, packs and folds."""

from .expressions import AWAITABLE_TYPES, awaited
from .scope import Role, Scope, require, rule
from .statements import body
from .tree import Node, Sort, code, infix, operand


@rule(Sort.AWAITABLE, "templates", leaf=True, weight=6)
def dependent_awaitable(s: Scope) -> Node:
    return code("${$}", s.use(Role.AWAITABLE_TYPE), s.number())


@rule(Sort.SIMPLE, "templates", leaf=True, weight=6)
def dependent_result(s: Scope) -> Node:
    return awaited(s, "${$}", s.use(Role.DISCARDED_TYPE), s.number())


@rule(Sort.AWAITABLE, "dependent-temporaries", leaf=True, weight=6)
def dependent_conversion(s: Scope) -> Node:
    """Makes a second temporary in some instantiations only."""
    return code("Borrow(${$})", s.use(Role.SOURCE_TYPE), s.number())


@rule(Sort.STATEMENT, "if-constexpr", weight=8)
def if_constexpr(s: Scope) -> Node:
    flag = s.use(Role.FLAG)
    s = s.inner()
    if s.chance(0.3):
        return code("if constexpr ($) $", flag, body(s))
    return code("if constexpr ($) $ else $", flag, body(s), body(s))


def pattern(s: Scope) -> Node:
    """A number that holds an unexpanded pack."""
    pack = s.use(Role.PACK)
    s = s.sealed()
    s.labels = None
    s.in_pattern = True
    value = infix("$ + $", pack, operand(s.number())) if s.chance(0.5) else pack
    if s.may_suspend and s.chance(0.8):
        value = awaited(s, "$($)", s.pick([*AWAITABLE_TYPES, "Borrow"]), value)
    return code(s.pick(["$", "$", "peek($)"]), value, binding=value.binding)


@rule(Sort.SIMPLE, "packs", weight=8)
def comma_fold(s: Scope) -> Node:
    return code(s.pick(["(note($), ...)", "(..., note($))"]), pattern(s))


@rule(Sort.TEST, "packs", weight=6)
def logical_fold(s: Scope) -> Node:
    fold = s.pick(["(... && ($ % 3 != 0))", "(($ % 3 == 0) || ...)"])
    return code(fold, operand(pattern(s)))


@rule(Sort.OBJECT, "packs", weight=4)
def shift_fold(s: Scope) -> Node:
    each = operand(pattern(s))
    return code("($ << ... << $)", operand(s.object()), each)


@rule(Sort.NUMBER, "packs", weight=2)
def unordered_fold(s: Scope) -> Node:
    each = awaited(s, "Blind($)", s.use(Role.PACK))
    return code(s.pick(["($ - ... - 1u)", "(1u - ... - $)"]), each)


@rule(Sort.NUMBER, "packs", weight=5)
def expanded_list(s: Scope) -> Node:
    each = operand(pattern(s))
    return code(s.pick(["total({$, $...})", "totalOf({$, $...})"]), s.number(), each)


@rule(Sort.NUMBER, "packs", leaf=True)
def pack_size(s: Scope) -> Node:
    require(s.returns)
    return code("unsigned{sizeof...($)}", s.use(Role.PACK))

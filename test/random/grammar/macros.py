"""Rules that put code in the arguments of the macros of driver.h, or take it from their bodies.

GCC and Clang give `__LINE__` different values in a call that spans lines, so no call does.
"""

from .declarations import OBJECT
from .scope import Capture, Scope, require, rule
from .statements import counter, loop_body
from .tree import Node, Sort, code, infix, one_line, prefixed


@rule(Sort.NUMBER, "macros")
def quoted(s: Scope) -> Node:
    return one_line(code("QUOTE($)", s.number()))


@rule(Sort.NUMBER, "macros", weight=0.5)
def passed_through(s: Scope) -> Node:
    return one_line(infix("SAME($)", s.number()))


@rule(Sort.NUMBER, "macros", weight=0.5)
def repeated(s: Scope) -> Node:
    return one_line(code("TWICE($)", s.inner(labels=None).number()))


@rule(Sort.NUMBER, "macros")
def hidden_suspension(s: Scope) -> Node:
    require(s.may_suspend)
    return one_line(prefixed("AWAIT($)", s.number()))


@rule(Sort.SIMPLE, "macros")
def assertion(s: Scope) -> Node:
    require(s.may_suspend)
    return one_line(code("REQUIRE($)", s.sealed().number()))


@rule(Sort.STATEMENT, "macros", weight=0.7)
def hidden_declaration(s: Scope) -> Node:
    symbol = s.symbol()
    value = s.number()
    return one_line(code("DECLARE($, $);", s.bind(symbol, Capture.OBJECT, OBJECT), value))


@rule(Sort.STATEMENT, "macros", weight=0.5)
def hidden_loop(s: Scope) -> Node:
    s = s.inner()
    return code("REPEAT($) $", counter(s)[1], loop_body(s))


@rule(Sort.STATEMENT, "macros", weight=0.5)
def statement_argument(s: Scope) -> Node:
    return one_line(code("SAME($)", s.make(Sort.STATEMENT)))

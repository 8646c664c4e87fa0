"""Rules for the standard library: its types, and the functions that compilers build in."""

from .declarations import declaration
from .expressions import awaited, one_among_inert
from .scope import Capture, Role, Scope, View, rule
from .tree import Node, Sort, code, one_line, operand, prefixed

# Types

LOCALS = (
    ("::std::string $ = textOf($);", View(Role.NUMBER, "sumOf($)")),
    ("const auto &$ = textOf($) + 'x';", View(Role.NUMBER, "sumOf($)")),
    ("::std::vector<unsigned> ${1u, $};", View(Role.NUMBER, "$.back()", True)),
    ("::std::optional<Obj> ${::std::in_place, $};", View(Role.OBJECT, "(*$)", True)),
    ("auto $ = ::std::make_unique<Obj>(0u + $);", View(Role.OBJECT, "(*$)", True)),
    ("::std::pair<unsigned, unsigned> ${0u + $, 2u};", View(Role.NUMBER, "$.first", True)),
    ("::std::array<unsigned, 2> ${1u, $};", View(Role.ARRAY, writable=True)),
    ("::std::any $ = 0u + $;", View(Role.NUMBER, "::std::any_cast<unsigned>($)")),
)


@rule(Sort.STATEMENT, "library-types", weight=1.5)
def library_object(s: Scope) -> Node:
    pattern, view = s.pick(LOCALS)
    return declaration(s, pattern, s.symbol(), operand(s.number()), Capture.REFERENCE, view)


@rule(Sort.AWAITABLE, "library-types", weight=1.5)
def scanned_text(s: Scope) -> Node:
    callee = s.pick(["scanText", "scanCopy"])
    if s.chance(0.3):
        return code(f'{callee}("{"text" * s.pick([1, 9])}")')
    return code(
        s.pick(["$(textOf($))", '$(textOf($) + "!")', "$(textOf($).c_str())"]), callee, s.number()
    )


@rule(Sort.NUMBER, "library-types", weight=0.7)
def library_argument(s: Scope) -> Node:
    if s.chance(0.3):
        return code("joinAny($, $)", *(awaited(s, "Blind($)", s.inert()) for _ in range(2)))
    return code("joinTexts(textOf($), $)", *one_among_inert(s, 2))


@rule(Sort.NUMBER, "library-types", weight=0.4)
def library_call(s: Scope) -> Node:
    if s.chance(0.5):
        return code("::std::max({$, $})", s.number(), s.number())
    return code("unsigned{::std::min<unsigned>($, $)}", *one_among_inert(s, 2))


# Functions that only cast


@rule(Sort.NUMBER, "library-casts")
def cast_number(s: Scope) -> Node:
    cast = s.pick(["::std::move", "::std::forward<const unsigned>"])
    return code("$($)", cast, s.number())


@rule(Sort.OBJECT, "library-casts")
def cast_object(s: Scope) -> Node:
    if s.chance(0.5):
        return code(s.pick(["::std::move($)", "::std::forward<const Obj>($)"]), s.object())
    lent = awaited(s, "Lend($)", s.number())
    if s.chance(0.3):
        return prefixed("*::std::addressof($)", lent)
    cast = s.pick(["as_const", "move_if_noexcept", "forward<Obj>"])
    return code(f"::std::{cast}($)", lent)


@rule(Sort.PLACE, "library-casts")
def cast_place(s: Scope) -> Node:
    pattern = s.pick(["(*::std::addressof($))", "::std::forward<unsigned &>($)"])
    return code(pattern, s.make(Sort.PLACE))


@rule(Sort.AWAITABLE, "library-casts", weight=0.7)
def cast_awaitable(s: Scope) -> Node:
    return code("::std::move($)", s.make(Sort.AWAITABLE))


# Default arguments that name the caller. Compilers disagree on the line of a call that has several.


@rule(Sort.NUMBER, "locations", weight=0.5)
def located_call(s: Scope) -> Node:
    return one_line(code("whence($)", s.number()))


@rule(Sort.NUMBER, "locations", weight=0.7)
def located_suspension(s: Scope) -> Node:
    return one_line(awaited(s, "Located($)", s.number()))

"""Rules that declare something in the current block."""

from .expressions import AWAITABLE_TYPES, awaited, element, record
from .scope import CXX23, Capture, Role, Scope, View, require, rule
from .tree import Node, Sort, Symbol, code, operand

NUMBER = View(Role.NUMBER, writable=True)
OBJECT = View(Role.OBJECT, writable=True)
RECORD = (
    View(Role.OBJECT, "$.left", True),
    View(Role.NUMBER, "$.count", True),
    View(Role.OBJECT, "$.right", True),
)


def declaration(
    s: Scope, pattern: str, symbol: Symbol, value: Node, capture: Capture, *views: View
) -> Node:
    """The pattern has a hole for the name, then one for `value`."""
    return code(pattern, s.bind(symbol, capture, *views), value)


@rule(Sort.STATEMENT, weight=3)
def number(s: Scope) -> Node:
    pattern = s.pick(["unsigned $ = $;", "unsigned ${$};", "unsigned $($);", "auto $ = $;"])
    return declaration(s, pattern, s.symbol(), s.number(), Capture.SCALAR, NUMBER)


@rule(Sort.STATEMENT, weight=3)
def object_(s: Scope) -> Node:
    symbol = s.symbol()
    if s.chance(0.3):
        pattern, value = "auto $ = $;", s.object()
    else:
        pattern, value = s.pick(["Obj $ = $;", "Obj ${$};"]), element(s)
    return declaration(s, pattern, symbol, value, Capture.OBJECT, OBJECT, View(Role.THROWABLE))


@rule(Sort.STATEMENT, "constants")
def constant(s: Scope) -> Node:
    symbol, view = s.symbol(), View(Role.CONSTANT)
    if s.chance(0.5):
        return declaration(s, "const unsigned $ = $;", symbol, s.number(), Capture.SCALAR, view)
    views = view, View(Role.FLAG, "($ % 2 == 0)")
    value = code(s.literal())
    return declaration(s, "constexpr unsigned $ = $;", symbol, value, Capture.NEVER, *views)


@rule(Sort.STATEMENT, "constants", weight=0.5)
def constant_object(s: Scope) -> Node:
    view = View(Role.OBJECT)
    return declaration(s, "const Obj $ = $;", s.symbol(), element(s), Capture.OBJECT, view)


@rule(Sort.STATEMENT, "statics", weight=0.5)
def static(s: Scope) -> Node:
    require(s.labels is not None)
    value = code("note($)", s.literal())
    return declaration(s, "static unsigned $ = $;", s.symbol(), value, Capture.FREE, NUMBER)


@rule(Sort.STATEMENT, "declarator-lists")
def declarator_list(s: Scope) -> Node:
    if s.chance(0.5):
        first = declaration(s, "$ = $", s.symbol(), element(s), Capture.OBJECT, OBJECT)
        second = declaration(s, "$ = $", s.symbol(), element(s), Capture.OBJECT, OBJECT)
        return code("Obj $, $;", first, second)
    first = declaration(s, "$ = $", s.symbol(), s.number(), Capture.SCALAR, NUMBER)
    symbol, view = s.symbol(), View(Role.NUMBER, "(*$)", True)
    second = declaration(s, "*$ = &$", symbol, operand(s.make(Sort.PLACE)), Capture.SCALAR, view)
    return code("unsigned $, $;", first, second)


@rule(Sort.STATEMENT, "immovable")
def immovable(s: Scope) -> Node:
    pattern = s.pick(["Wide ${$};", "auto $ = Wide($);", "Other $ = Other($);"])
    view = View(Role.NUMBER, "$.read()")
    return declaration(s, pattern, s.symbol(), s.number(), Capture.REFERENCE, view)


@rule(Sort.STATEMENT, "references")
def reference(s: Scope) -> Node:
    symbol = s.symbol()
    match s.pick(["number", "object", "pointer"]):
        case "number":
            pattern, value, view = "unsigned &$ = $;", s.make(Sort.PLACE), NUMBER
        case "object":
            pattern, value, view = "auto &$ = $;", s.use(Role.OBJECT), View(Role.OBJECT)
        case _:
            pattern, view = "const unsigned *$ = &$;", View(Role.NUMBER, "(*$)")
            value = operand(s.make(Sort.PLACE))
    return declaration(s, pattern, symbol, value, Capture.REFERENCE, view)


@rule(Sort.STATEMENT, "lifetime-extension", weight=2)
def extended(s: Scope) -> Node:
    symbol, view = s.symbol(), View(Role.OBJECT)
    match s.pick(["whole", "whole", "converted", "number", "member", "holder"]):
        case "whole":
            pattern = s.pick(["const Obj &$ = $;", "Obj &&$ = $;", "auto &&$ = $;"])
            value = s.prvalue()
        case "converted":
            pattern, value = "const Obj &$ = $;", s.number()
        case "number":
            pattern, value = "const unsigned &$ = 1u + $;", operand(s.number())
            view = View(Role.CONSTANT)
        case "member":
            pattern, value = "const Obj &$ = Record$.right;", record(s)
        case _:
            # In code with no suspension, GCC 12 leaks the temporary if the next element throws.
            held = s.prvalue()
            count = awaited(s, "Wait($)", s.number()) if s.may_suspend else s.inert()
            pattern, value = "Holder $$;", code("{$, $}", held, count)
            view = View(Role.OBJECT, "$.held")
    return declaration(s, pattern, symbol, value, Capture.REFERENCE, view)


@rule(Sort.STATEMENT, "arrays")
def array(s: Scope) -> Node:
    symbol = s.symbol()
    if s.chance(0.5):
        pattern = s.pick(["unsigned $[2] = $;", "unsigned $[]$;"])
        views = View(Role.ARRAY, writable=True), View(Role.NUMBER, "$[1]", True)
        value = code("{$, $}", s.number(), s.number())
    else:
        pattern = s.pick(["Obj $[2] = $;", "Obj $[]$;"])
        views = View(Role.OBJECT, "$[0]", True), View(Role.OBJECT, "$[1]", True)
        value = code("{$, $}", element(s), element(s))
    return declaration(s, pattern, symbol, value, Capture.REFERENCE, *views)


@rule(Sort.STATEMENT, "arrays", weight=1.5)
def table(s: Scope) -> Node:
    """An array that may never change, of elements that may not either."""
    symbol, writable = s.symbol(), s.chance(0.5)
    first = s.use(Role.NUMBER, Role.CONSTANT) if s.chance(0.5) else code(s.literal())
    views = View(Role.ARRAY, writable=writable), View(Role.NUMBER, "$[0]", writable)
    pattern = "unsigned $[2] = $;" if writable else "const unsigned $[] = $;"
    value = code("{$, $}", first, s.literal())
    return declaration(s, pattern, symbol, value, Capture.REFERENCE, *views)


@rule(Sort.STATEMENT, "visible-callees")
def plain_object(s: Scope) -> Node:
    views = View(Role.NUMBER, "$.value()", True), View(Role.NUMBER, "$.doubled()")
    return declaration(s, "Plain ${$};", s.symbol(), s.number(), Capture.REFERENCE, *views)


@rule(Sort.STATEMENT, "aggregates")
def aggregate(s: Scope) -> Node:
    pattern = s.pick(["Record $$;", "Record $ = $;", "auto $ = Record$;"])
    return declaration(s, pattern, s.symbol(), record(s), Capture.REFERENCE, *RECORD)


@rule(Sort.STATEMENT, "bit-fields", weight=0.5)
def bit_fields(s: Scope) -> Node:
    symbol = s.symbol()
    value = s.number()
    declared = s.bind(symbol, Capture.SCALAR, View(Role.NUMBER, "(0u + $.high)"))
    return code(f"Bits ${{}};\n$.high {s.pick(['=', '+='])} $;", declared, symbol, value)


@rule(Sort.STATEMENT, "initializer-lists", weight=0.7)
def list_(s: Scope) -> Node:
    symbol, view = s.symbol(), View(Role.OBJECT, "$.begin()[1]")
    pattern = s.pick(["::std::initializer_list<Obj> $ = $;", "auto $ = $;"])
    value = code("{$, $}", *(code("Obj{$}", element(s)) for _ in range(2)))
    return declaration(s, pattern, symbol, value, Capture.REFERENCE, view)


@rule(Sort.STATEMENT, "structured-bindings", weight=1.5)
def structured_binding(s: Scope) -> Node:
    """C++17 lambdas cannot capture the names."""
    # GCC 15, which builds the C++23 programs, crashes on such a binding after any label.
    shape = s.pick(["record", "array"] if s.has(CXX23) else ["record", "halves", "array"])
    views = {"record": [OBJECT, NUMBER, OBJECT], "halves": [OBJECT] * 2, "array": [NUMBER] * 2}
    symbols = [s.symbol() for _ in views[shape]]
    match shape:
        case "record":
            value = code("Record$", record(s))
        case "halves":
            value = code("Halves($)", s.number())
        case _:
            value = s.use(Role.ARRAY, writable=True)
    names = [s.bind(name, Capture.NEVER, v) for name, v in zip(symbols, views[shape], strict=True)]
    holes = ", ".join("$" * len(names))
    return code(f"{s.pick(['auto ', 'auto &&'])}[{holes}] = $;", *names, value)


@rule(Sort.STATEMENT, "local-types")
def local_type(s: Scope) -> Node:
    pattern = s.pick(["struct $ : Obj { using Obj::Obj; };", "using $ = Other;", "typedef Obj $;"])
    return code(pattern, s.bind(s.symbol(), Capture.FREE, View(Role.OBJECT_TYPE)))


@rule(Sort.STATEMENT, weight=5)
def object_of_named_type(s: Scope) -> Node:
    symbol = s.symbol()
    type_, value = s.use(Role.OBJECT_TYPE), s.number()
    declared = s.bind(symbol, Capture.REFERENCE, View(Role.NUMBER, "$.read()"))
    if s.chance(0.5):
        return code("$ ${$};", type_, declared, value)
    return code(s.pick(["auto $ = $($);", "const auto &$ = $($);"]), declared, type_, value)


@rule(Sort.NUMBER, weight=3)
def temporary_of_named_type(s: Scope) -> Node:
    return code("${$}.read()", s.use(Role.OBJECT_TYPE), s.number())


@rule(Sort.STATEMENT, "decltype", weight=2)
def same_type(s: Scope) -> Node:
    """Makes a copy, where `decltype` of a reference into the frame would make an alias."""
    symbol = s.symbol()
    original = s.use(Role.THROWABLE)
    declared = s.bind(symbol, Capture.OBJECT, View(Role.OBJECT))
    return code("decltype($) $ = $;", original, declared, original)


@rule(Sort.STATEMENT, "named-awaitables")
def awaitable(s: Scope) -> Node:
    require(s.may_suspend)
    symbol = s.symbol()
    callee = s.use(Role.COROUTINE) if s.chance(0.6) else code(s.pick(AWAITABLE_TYPES))
    value = code("$($)", callee, s.number())
    return declaration(s, "auto $ = $;", symbol, value, Capture.NEVER, View(Role.AWAITABLE))

"""Rules for statements other than declarations. Every loop ends after at most two rounds."""

from .expressions import element
from .scope import CXX23, Capture, Role, Scope, View, feature, require, rule
from .tree import Declare, Node, Sort, Symbol, as_sort, code, joined, operand

JUMPS_FROM_EXPRESSIONS = feature("jumps-from-expressions")
READINGS = {
    Role.NUMBER: "note($);",
    Role.CONSTANT: "note($);",
    Role.OBJECT: "peek($);",
    Role.FUNCTION: "$(1u);",
    Role.COROUTINE: "co_await $(1u);",
    Role.AWAITABLE: "co_await $;",
}


def readings(s: Scope) -> list[Node]:
    """Statements that use most of what this scope declares, so that it must have survived."""
    found = []
    for entity in s.entities.values():
        views = [view for view in entity.views if view.role in READINGS]
        if entity.symbol.name in s.taken and views and s.chance(0.75):
            view = s.pick(views)
            if s.may_suspend or "co_await" not in READINGS[view.role]:
                reading = code(READINGS[view.role], code(view.pattern, entity.symbol))
                found.append(as_sort(Sort.STATEMENT, reading))
    return found


def statements(s: Scope, count: int = 0) -> Node:
    made = [s.make(Sort.STATEMENT) for _ in range(count or s.pick([1, 1, 2, 2, 3]))]
    return joined("\n", made + readings(s))


def block(s: Scope) -> Node:
    return code("{\n$\n}", statements(s))


def body(s: Scope) -> Node:
    """What an `if` or a loop controls, where `s` holds the names of its header."""
    return as_sort(Sort.BODY, simple(s) if s.chance(0.3) else block(s.continued()))


def loop_body(s: Scope) -> Node:
    loop = Symbol()
    exits = (*without(s, "break$", "continue$"), ("break$", loop), ("continue$", loop))
    s = s.continued(exits=exits)
    if not s.has("jumps") or s.chance(0.5):
        return code("$$", Declare(loop), body(s))
    s = s.continued()
    before = statements(s, 1)
    jump = code("if ($) $;", s.test(), code(s.pick(["continue$", "continue$", "break$"]), loop))
    parts = [before, as_sort(Sort.STATEMENT, jump), statements(s, 1)]
    return code("$$", Declare(loop), as_sort(Sort.BODY, code("{\n$\n}", joined("\n", parts))))


def without(s: Scope, *jumps: str) -> tuple[tuple[str, Symbol], ...]:
    return tuple(jump for jump in s.exits if jump[0] not in jumps)


def counter(s: Scope) -> tuple[Symbol, Declare]:
    symbol = s.symbol()
    return symbol, s.bind(symbol, Capture.SCALAR, View(Role.NUMBER))


def new_object(s: Scope) -> Node:
    """`Obj name = ...`, as in the header of an `if` or a `switch`."""
    symbol = s.symbol()
    value = element(s.sealed())
    return code("Obj $ = $", s.bind(symbol, Capture.OBJECT, View(Role.OBJECT, "$", True)), value)


@rule(Sort.STATEMENT, leaf=True, weight=9)
def simple(s: Scope) -> Node:
    return code("$;", s.make(Sort.SIMPLE))


@rule(Sort.SIMPLE, leaf=True, weight=4)
def noted(s: Scope) -> Node:
    return code("note($)", s.number())


@rule(Sort.SIMPLE, "temporaries")
def discarded(s: Scope) -> Node:
    return code("(void)$", operand(s.object()))


@rule(Sort.STATEMENT, "blocks")
def nested_block(s: Scope) -> Node:
    return block(s.inner())


@rule(Sort.STATEMENT, "if", weight=3)
def if_statement(s: Scope) -> Node:
    s = s.inner()
    match s.pick(["test", "test", "declaration", "initialiser"]):
        case "test":
            header = s.test()
        case "declaration":
            header = new_object(s)
        case _:
            header = code("$; $", new_object(s), s.test())
    if s.chance(0.5):
        return code("if ($) $", header, body(s))
    return code("if ($) $ else $", header, body(s), body(s))


# Loops. GCC and Clang disagree on which loop a `break` in a header leaves, so headers are sealed.


@rule(Sort.STATEMENT, "loops", weight=1.5)
def for_loop(s: Scope) -> Node:
    s = s.inner()
    index = s.symbol()
    first = code("$ % 2", operand(s.sealed().number())) if s.chance(0.3) else code("0")
    declared = s.bind(index, Capture.SCALAR, View(Role.NUMBER))
    test = code(" && $", operand(s.sealed().test())) if s.chance(0.3) else code("")
    step = code(", (void)$", operand(element(s.sealed()))) if s.chance(0.4) else code("")
    pattern = "for (unsigned $ = $; $ < 2$; ++$$) $"
    return code(pattern, declared, first, index, test, index, step, loop_body(s))


@rule(Sort.STATEMENT, "loops")
def while_loop(s: Scope) -> Node:
    s = s.inner()
    rounds, declared = counter(s)
    if s.chance(0.5):
        test = operand(s.sealed().test())
        loop = code("while ($++ < 2 && $) $", rounds, test, loop_body(s))
    else:
        s = s.continued()
        symbol = s.symbol()
        odd = code("$++ < 2 ? $ | 1u : 0u", rounds, operand(s.sealed().number()))
        tested = s.bind(symbol, Capture.OBJECT, View(Role.OBJECT))
        loop = code("while (Obj $ = $) $", tested, odd, loop_body(s))
    return code("{\nunsigned $ = 0;\n$\n}", declared, loop)


@rule(Sort.STATEMENT, "loops", weight=0.7)
def do_loop(s: Scope) -> Node:
    s = s.inner()
    rounds, declared = counter(s)
    pattern = "{\nunsigned $ = 0;\ndo $ while ($++ < 1 && $);\n}"
    return code(pattern, declared, loop_body(s), rounds, operand(s.sealed().test()))


@rule(Sort.STATEMENT, "range-for", weight=1.5)
def range_for(s: Scope) -> Node:
    s = s.inner()
    first = code("")
    if s.has(CXX23) and s.chance(0.3):
        first = code("$; ", new_object(s))
    elif s.has(CXX23) and s.chance(0.5):
        declared = s.bind(s.symbol(), Capture.SCALAR, View(Role.NUMBER, writable=True))
        first = code("unsigned $ = $; ", declared, s.literal())
    symbol = s.symbol()
    header = s.sealed()
    # In C++23, Clang 22 can fail to destroy an awaiter whose life a braced range has extended.
    braced = [] if s.has(CXX23) else ["numbers", "objects"]
    match s.pick(["array", "array", "range", *braced]):
        case "array":
            items = s.use(Role.ARRAY)
            pattern, role = s.pick(["const auto &$ : $", "unsigned $ : $"]), Role.NUMBER
        case "numbers":
            items = code("{$, $}", header.number(), header.number())
            pattern, role = "unsigned $ : $", Role.NUMBER
        case "objects":
            items = code("{$, $}", header.prvalue(), header.prvalue())
            pattern, role = "const Obj &$ : $", Role.OBJECT
        case _:
            items = code("Range($)", header.number())
            pattern, role = s.pick(["Obj $ : $", "auto &&$ : $"]), Role.OBJECT
    declared = s.bind(symbol, Capture.REFERENCE, View(role))
    return code(f"for (${pattern}) $", first, declared, items, loop_body(s))


@rule(Sort.STATEMENT, "switch", weight=1.5)
def switch(s: Scope) -> Node:
    s = s.inner()
    first = code("$; ", new_object(s)) if s.chance(0.2) else code("")
    subject = operand(s.sealed().number())
    this = Symbol()
    s = s.continued(exits=(*without(s, "break$"), ("break$", this)))
    labels = s.supply.random.sample(["case 0", "case 1", "case 2", "default"], s.pick([2, 3]))
    arms = [code(s.pick(["$: $", "$: $\nbreak;"]), label, body(s)) for label in labels]
    if s.chance(0.2):  # As in Duff's device, a label inside another statement.
        arms[:2] = [code("$\nif ($) {\n$\n}", arms[0], s.test(), arms[1])]
    return code("switch ($$ % 3) {$\n$\n}", first, subject, Declare(this), joined("\n", arms))


# Jumps


@rule(Sort.STATEMENT, "jumps", weight=6)
def conditional_jump(s: Scope) -> Node:
    jump = code(*s.pick(s.exits))
    return code("if ($) $;", s.test(), jump)


@rule(Sort.STATEMENT, "jumps")
def early_return(s: Scope) -> Node:
    require(s.may_return)
    return code("if ($) $", s.test(), return_statement(s))


def return_statement(s: Scope) -> Node:
    if s.returns is None:
        return code("return $;", s.number())
    if s.returns == "Job":
        pause = s.may_suspend and s.chance(0.2)
        return code("co_return co_await Pause($);", s.number()) if pause else code("co_return;")
    return code("co_return $;", s.object() if s.chance(0.3) else s.number())


@rule(Sort.STATEMENT, "goto")
def goto_out(s: Scope) -> Node:
    label = s.label()
    inside = s.inner(exits=(*s.exits, ("goto $", label)))
    first = inside.make(Sort.STATEMENT)
    pattern = "{\n$\nif ($) goto $;\n$\n}\n$:;"
    return code(pattern, first, inside.test(), label, statements(inside), Declare(label))


@rule(Sort.STATEMENT, "goto")
def goto_back(s: Scope) -> Node:
    label = s.label()
    s = s.inner()
    rounds, declared = counter(s)
    pattern = "{\nunsigned $ = 0;\n$:;\n$\nif ($++ < 1) goto $;\n}"
    return code(pattern, declared, Declare(label), statements(s), rounds, label)


@rule(Sort.STATEMENT, "goto")
def goto_in(s: Scope) -> Node:
    """Jumps into a block, past a declaration that has no initialiser."""
    label, test = s.label(), s.test()
    s = s.inner()
    skipped = s.symbol()
    before, value = body(s), s.number()
    declared = s.bind(skipped, Capture.SCALAR, View(Role.NUMBER, "$", True))
    pattern = "if ($) goto $;\n{\nunsigned $;\n$\n$: $ = $;\n$\n}"
    return code(
        pattern, test, label, declared, before, Declare(label), skipped, value, statements(s)
    )


# Exceptions


def handlers(s: Scope) -> Node:
    kinds = s.pick([["Error"], ["Error"], ["..."], ["Obj", "Error"], ["Error", "..."]])
    return joined(" ", [handler(s.continued(may_suspend=False), kind) for kind in kinds])


def handler(s: Scope, kind: str) -> Node:
    this = Symbol()
    s.exits = (*s.exits, ("throw$", this))
    caught = code("...")
    if kind != "...":
        view = View(Role.OBJECT) if kind == "Obj" else View(Role.NUMBER, "$.code")
        caught = code("const $ &$", kind, s.bind(s.symbol(), Capture.REFERENCE, view))
    made = statements(s, 1)
    last = return_statement(s) if s.may_return and s.chance(0.2) else code("")
    pattern = "catch ($) {$\n$\n$\n}"
    return code(pattern, caught, Declare(this), made, as_sort(Sort.STATEMENT, last))


@rule(Sort.STATEMENT, "try", weight=2.5)
def try_block(s: Scope) -> Node:
    return code("try $ $", block(s.inner()), handlers(s.inner()))


@rule(Sort.STATEMENT, "throw")
def throw(s: Scope) -> Node:
    match s.pick(["error", "prvalue", "local"]):
        case "error":
            thrown = code("Error{$}", s.number())
        case "prvalue":
            thrown = s.prvalue()
        case _:
            thrown = s.use(Role.THROWABLE)
    return code("if ($) throw $;", s.test(), thrown)


@rule(Sort.NUMBER, "statement-expressions")
def statement_expression(s: Scope) -> Node:
    s = s.inner() if s.has(JUMPS_FROM_EXPRESSIONS) else s.sealed()
    # Clang 22 can use a local that a pattern declares while it is not alive.
    first = simple(s) if s.in_pattern else statements(s)
    return code("({\n$\n0u + $;\n})", first, operand(s.number()))

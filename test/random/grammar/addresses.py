"""Rules for locals whose addresses matter: what they refer to, hold, or must be a multiple of."""

from .declarations import NUMBER, declaration
from .expressions import awaited, one_among_inert
from .scope import Capture, Role, Scope, View, rule
from .tree import Declare, Node, Sort, as_sort, code, operand


def suspension(s: Scope, awaitable: str) -> Node:
    """A statement, which the shrinker may take out."""
    return as_sort(Sort.STATEMENT, code("$;", awaited(s, "$($)", awaitable, s.literal())))


@rule(Sort.STATEMENT, "reference-members", weight=1.5)
def reference_member(s: Scope) -> Node:
    """A reference, and then a change to what it was found through."""
    way, alias = s.symbol(), s.symbol()
    first, second = s.make(Sort.PLACE), s.make(Sort.PLACE)
    pattern, path = s.pick(
        [
            ("Link ${$};\nunsigned &$ = $.target;\nrelink($, $);\n$", "$.target"),
            ("unsigned *$ = &$;\nauto &$ = *$;\n$ = &$;\n$", "(*$)"),
        ]
    )
    found = s.bind(way, Capture.REFERENCE, View(Role.NUMBER, path, True))
    declared = s.bind(alias, Capture.REFERENCE, NUMBER)
    pause = suspension(s, "Wait") if s.may_suspend else code("")
    return code(pattern, found, operand(first), declared, way, way, operand(second), pause)


@rule(Sort.STATEMENT, "thread-locals", weight=0.7)
def thread_local_reference(s: Scope) -> Node:
    """Only the reference is used later, since operands that name two objects have no order."""
    own, target = code(""), code("perThread")
    if s.labels is not None and s.chance(0.4):
        local = s.symbol()
        own, target = code("thread_local unsigned $ = 3u;\n", Declare(local)), code("$", local)
    alias = s.symbol()
    move = suspension(s, "Migrate")
    declared = s.bind(alias, Capture.REFERENCE, NUMBER)
    pattern = "$unsigned &$ = $;\n$ += 5u;\n$\nnote(++$);"
    return code(pattern, own, declared, target, alias, move, target)


@rule(Sort.STATEMENT, "self-references", weight=0.8)
def self_reference(s: Scope) -> Node:
    symbol = s.symbol()
    if s.chance(0.5):
        views = View(Role.NUMBER, "(*$.self)", True), View(Role.NUMBER, "$.value", True)
        return declaration(s, "Knot ${$};", symbol, s.number(), Capture.REFERENCE, *views)
    value = code("{Caption($), $}", s.number(), s.number())
    view = View(Role.NUMBER, "sumOf($.caption.start)")
    return declaration(s, "Captioned $$;", symbol, value, Capture.REFERENCE, view)


@rule(Sort.NUMBER, "self-references", weight=0.5)
def self_referring_argument(s: Scope) -> Node:
    return code("readCaption(Caption($), $)", *one_among_inert(s, 2))


ATTRIBUTED = (
    ("Aligned $ = $;", View(Role.NUMBER, "aligned($)", True)),
    ("AlignedPair $ = {$, 1u};", View(Role.NUMBER, "aligned($[0])", True)),
    ("alignas(32) unsigned $ = $;", View(Role.NUMBER, "aligned($)", True)),
    ("unsigned $ __attribute__((aligned(32))) = $;", View(Role.NUMBER, "aligned($)", True)),
    ("[[maybe_unused]] unsigned $ = $;", NUMBER),
    ("Packed ${'p', $};", View(Role.NUMBER, "(0u + $.count)")),
)


@rule(Sort.STATEMENT, "attributes", weight=1.2)
def attributed(s: Scope) -> Node:
    pattern, view = s.pick(ATTRIBUTED)
    return declaration(s, pattern, s.symbol(), s.number(), Capture.REFERENCE, view)

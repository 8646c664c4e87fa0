"""Rules for expressions.

Where the standard orders the operands, all of them may have effects. Where it does not, one
operand is arbitrary and the rest are inert, or all of them leave the same trace.
"""

from .scope import CXX23, Role, Scope, require, rule
from .tree import Node, Sort, code, infix, joined, operand, prefixed, receiver

AWAITABLE_TYPES = ("Wait", "Wait", "Maybe", "Hop", "Reenter", "ViaMember", "ViaFree")


def awaited(s: Scope, pattern: str, *holes: Node | str) -> Node:
    require(s.may_suspend)
    return prefixed(f"co_await {pattern}", *holes)


def one_among_inert(s: Scope, count: int) -> list[Node]:
    operands = [s.number(), *(s.inert() for _ in range(count - 1))]
    s.supply.random.shuffle(operands)
    return operands


def record(s: Scope) -> Node:
    designated = s.has(CXX23) and s.chance(0.3)
    pattern = "{.left = $, .count = $, .right = $}" if designated else "{$, $, $}"
    return code(pattern, element(s), s.number(), element(s))


def element(s: Scope) -> Node:
    """Something to copy-initialise an Obj from."""
    return s.object() if s.chance(0.6) else s.number()


# Inert numbers


@rule(Sort.INERT, leaf=True)
@rule(Sort.NUMBER, leaf=True, weight=2)
def literal(s: Scope) -> Node:
    return code(s.literal())


@rule(Sort.INERT, leaf=True)
def constant(s: Scope) -> Node:
    return s.use(Role.CONSTANT)


@rule(Sort.INERT, "temporaries", leaf=True)
def quiet_temporary(s: Scope) -> Node:
    return code("Quiet($).read()", s.literal())


# Suspensions


@rule(Sort.AWAITABLE, leaf=True, weight=3)
def plain_awaitable(s: Scope) -> Node:
    return code("$($)", s.pick(AWAITABLE_TYPES), variable_or_literal(s))


@rule(Sort.AWAITABLE, "nested-suspensions", weight=2)
def computed_awaitable(s: Scope) -> Node:
    return code(s.pick(["$($)", "${$}"]), s.pick(AWAITABLE_TYPES), s.number())


@rule(Sort.AWAITABLE, leaf=True, weight=6)
def named_awaitable(s: Scope) -> Node:
    return s.use(Role.AWAITABLE)


@rule(Sort.AWAITABLE, "temporaries", weight=2)
def borrowing_awaitable(s: Scope) -> Node:
    return code("Borrow($)", element(s))


@rule(Sort.AWAITABLE, "conditional", weight=0.5)
def chosen_awaitable(s: Scope) -> Node:
    return infix("$ ? Hop($) : Hop($)", operand(s.test()), s.number(), s.number())


@rule(Sort.AWAITABLE, leaf=True)
def transformed_awaitable(s: Scope) -> Node:
    require(s.returns == "Custom")
    return code("Tag{}")


@rule(Sort.AWAITABLE, leaf=True, weight=8)
def coroutine_call(s: Scope) -> Node:
    return code("$($)", s.use(Role.COROUTINE), s.number())


@rule(Sort.AWAITABLE, "temporaries", weight=8)
def borrowing_call(s: Scope) -> Node:
    return code("$($)", s.use(Role.BORROWER), element(s))


@rule(Sort.NUMBER, leaf=True, weight=7)
@rule(Sort.SIMPLE, leaf=True, weight=3)
def suspension(s: Scope) -> Node:
    require(s.may_suspend and s.nesting < 6)
    return awaited(s, "$", operand(s.make(Sort.AWAITABLE)))


@rule(Sort.NUMBER, "yield")
@rule(Sort.SIMPLE, "yield")
def yielded(s: Scope) -> Node:
    require(s.may_suspend)
    return infix("co_yield $", element(s))


@rule(Sort.SIMPLE, leaf=True)
def discarded_suspension(s: Scope) -> Node:
    return awaited(s, "$($)", s.pick(["Pause", "Fetch", "Lend"]), variable_or_literal(s))


@rule(Sort.NUMBER, "unordered-suspensions", weight=0.6)
def unordered_suspensions(s: Scope) -> Node:
    first, second = (awaited(s, "Blind($)", s.inert()) for _ in range(2))
    if s.chance(0.5):
        return infix("$ - $", first, second)
    return code("mix($, $, $)", first, s.inert(), second)


# Numbers


def variable_or_literal(s: Scope) -> Node:
    visible = any(view.role is Role.NUMBER for e in s.entities.values() for view in e.views)
    return variable(s) if visible and s.chance(0.6) else literal(s)


@rule(Sort.NUMBER, leaf=True, weight=5)
def variable(s: Scope) -> Node:
    return s.use(Role.NUMBER, Role.CONSTANT)


@rule(Sort.NUMBER, leaf=True, weight=2)
def object_variable(s: Scope) -> Node:
    return code("$.read()", s.use(Role.OBJECT))


@rule(Sort.NUMBER, "operators")
def arithmetic(s: Scope) -> Node:
    return infix(f"$ {s.pick('+-*^|')} $", *map(operand, one_among_inert(s, 2)))


@rule(Sort.NUMBER, "operators", weight=0.5)
def unary(s: Scope) -> Node:
    if s.chance(0.5):
        return prefixed("~$", operand(s.number()))
    return code("static_cast<unsigned>($)", s.test())


@rule(Sort.NUMBER, "operators")
def shift(s: Scope) -> Node:
    return infix("$ << $ % 4", operand(s.number()), operand(s.number()))


@rule(Sort.NUMBER, "calls")
def call(s: Scope) -> Node:
    if s.chance(0.4):
        return code("note($)", s.number())
    return code("mix($, $, $)", *one_among_inert(s, 3))


@rule(Sort.NUMBER, "calls", weight=0.7)
def computed_callee(s: Scope) -> Node:
    return code("choose($)($)", s.number(), s.number())


@rule(Sort.NUMBER, leaf=True, weight=5)
def named_callee(s: Scope) -> Node:
    require(s.nesting < 4)
    return code("$($)", s.use(Role.FUNCTION), s.number())


@rule(Sort.NUMBER, "calls", weight=1.5)
def member_call(s: Scope) -> Node:
    return code(s.pick(["$.plus($)", "$[($)]"]), receiver(s.object()), s.number())


@rule(Sort.NUMBER, "by-value-arguments")
def by_value_argument(s: Scope) -> Node:
    if s.chance(0.5):
        return code(s.pick(["consume($, $)", "consume(Arg($), $)"]), s.number(), s.inert())
    return code("among($, $, $)", s.inert(), element(s), s.inert())


@rule(Sort.NUMBER, "default-arguments", weight=0.7)
def default_argument(s: Scope) -> Node:
    return code("defaulted($)", s.number())


@rule(Sort.NUMBER, "temporaries", weight=2)
def inspected_object(s: Scope) -> Node:
    if s.chance(0.5):
        return code("category($)", s.object())
    return infix(s.pick(["$.read()", "$.number + 0u"]), receiver(s.object()))


@rule(Sort.NUMBER, "temporaries")
def hidden_temporary(s: Scope) -> Node:
    pattern = s.pick(["peek($)", "peek({$})", "peek(Other($))", "Wide($).read()"])
    return code(pattern, s.number())


@rule(Sort.NUMBER, "temporaries", weight=0.5)
def arrow_proxy(s: Scope) -> Node:
    return code("Locked($)->plus($)", s.number(), s.number())


@rule(Sort.NUMBER, "initializer-lists")
def initializer_list(s: Scope) -> Node:
    count = s.pick([1, 2, 2, 3])
    if s.chance(0.5):
        return code("total({$})", joined(", ", [s.number() for _ in range(count)]))
    return code("totalOf({$})", joined(", ", [element(s) for _ in range(count)]))


@rule(Sort.NUMBER, "aggregates", weight=0.7)
def braced_constructor(s: Scope) -> Node:
    return code("Both{$, $}.read()", element(s), s.number())


@rule(Sort.NUMBER, "new", weight=0.7)
def allocation(s: Scope) -> Node:
    return code(s.pick(["unbox(new Boxed($))", "unbox(new Boxed{$})"]), s.number())


@rule(Sort.NUMBER, "new", weight=0.4)
def array_allocation(s: Scope) -> Node:
    return code("unboxArray(new unsigned[($) % 2 + 2]{1u, $})", s.number(), s.inert())


@rule(Sort.SIMPLE, "new", weight=0.4)
def deletion(s: Scope) -> Node:
    return prefixed("delete box($)", s.number())


@rule(Sort.NUMBER, "calls", weight=0.5)
def member_pointer_call(s: Scope) -> Node:
    return code("($.*&Obj::plus)($)", operand(s.object()), s.number())


@rule(Sort.NUMBER, "function-name", weight=0.4)
def function_name(s: Scope) -> Node:
    return code("within(__func__, $)", s.number())


@rule(Sort.NUMBER, "conditional", weight=1.5)
def conditional(s: Scope) -> Node:
    return infix("$ ? $ : $", operand(s.test()), s.number(), s.number())


@rule(Sort.NUMBER, "throw", weight=0.4)
def conditional_throw(s: Scope) -> Node:
    return infix("$ ? $ + 0u : throw Error{$}", operand(s.test()), operand(s.number()), s.number())


@rule(Sort.NUMBER, "comma")
def comma(s: Scope) -> Node:
    return code("((void)$, $)", operand(element(s)), s.number())


@rule(Sort.NUMBER, "assignment", weight=1.5)
@rule(Sort.SIMPLE, "assignment", weight=3)
def assignment(s: Scope) -> Node:
    place = operand(s.make(Sort.PLACE))
    return infix(f"$ {s.pick(['=', '=', '+=', '^='])} $", place, s.number())


@rule(Sort.NUMBER, "assignment", weight=0.5)
def increment(s: Scope) -> Node:
    return prefixed(s.pick(["++$", "$++", "$--"]), receiver(s.make(Sort.PLACE)))


@rule(Sort.NUMBER, "arrays", weight=3)
def subscript(s: Scope) -> Node:
    return code("$[($) % 2]", s.use(Role.ARRAY), s.number())


@rule(Sort.NUMBER, "visible-callees", weight=2)
def through_callee(s: Scope) -> Node:
    if s.chance(0.4):
        return code("raised(&$)", operand(s.make(Sort.PLACE)))
    named = s.use(Role.NUMBER, writable=True)
    return code(s.pick(["plus($, $)", "plus(itself($), $)"]), named, s.number())


# Places


@rule(Sort.PLACE, leaf=True, weight=4)
def named_place(s: Scope) -> Node:
    return s.use(Role.NUMBER, writable=True)


@rule(Sort.PLACE, "arrays", weight=4)
def array_place(s: Scope) -> Node:
    return code("$[($) % 2]", s.use(Role.ARRAY, writable=True), s.number())


@rule(Sort.PLACE, "visible-callees", weight=3)
def returned_place(s: Scope) -> Node:
    return code(s.pick(["itself($)", "(*whereIs($))"]), s.make(Sort.PLACE))


@rule(Sort.PLACE, "conditional")
def conditional_place(s: Scope) -> Node:
    first, second = s.make(Sort.PLACE), s.make(Sort.PLACE)
    return infix("$ ? $ : $", operand(s.test()), first, second)


@rule(Sort.PLACE, "nested-suspensions")
def awaited_place(s: Scope) -> Node:
    return awaited(s, "Refer($)", s.make(Sort.PLACE))


# Tests


@rule(Sort.TEST, leaf=True, weight=3)
def parity(s: Scope) -> Node:
    return infix(s.pick(["$ % 2 == 0", "$ % 3 != 0"]), operand(s.number()))


@rule(Sort.TEST, "temporaries")
def object_test(s: Scope) -> Node:
    return prefixed("!$", operand(s.object()))


@rule(Sort.TEST, "short-circuit", weight=3)
def short_circuit(s: Scope) -> Node:
    left, right = (operand(s.object() if s.chance(0.25) else s.test()) for _ in range(2))
    return infix(s.pick(["$ && $", "$ || $"]), left, right)


@rule(Sort.NUMBER, "short-circuit")
def counted_short_circuit(s: Scope) -> Node:
    return infix("1u + ($)", short_circuit(s))


# Objects


@rule(Sort.PRVALUE, leaf=True, weight=3)
def constructed(s: Scope) -> Node:
    pattern = s.pick(["Obj($)", "Obj{$}", "produce($)", "static_cast<Obj>($)"])
    return code(pattern, s.number() if s.nesting < 4 else s.literal())


@rule(Sort.PRVALUE, leaf=True, weight=2)
def fetched(s: Scope) -> Node:
    return awaited(s, "Fetch($)", variable_or_literal(s))


@rule(Sort.PRVALUE, "temporaries")
def copied(s: Scope) -> Node:
    return code("Obj{$}", s.object())


@rule(Sort.PRVALUE, "conditional")
def conditional_prvalue(s: Scope) -> Node:
    return infix("$ ? $ : $", operand(s.test()), s.prvalue(), s.prvalue())


@rule(Sort.PRVALUE, "comma", weight=0.5)
def comma_prvalue(s: Scope) -> Node:
    return code("((void)$, $)", operand(element(s)), s.prvalue())


@rule(Sort.OBJECT, leaf=True, weight=4)
def temporary(s: Scope) -> Node:
    return s.prvalue()


@rule(Sort.OBJECT, leaf=True, weight=5)
def named_object(s: Scope) -> Node:
    return code(s.pick(["$", "$", "::std::move($)"]), s.use(Role.OBJECT))


@rule(Sort.OBJECT, "temporaries")
def lent(s: Scope) -> Node:
    return awaited(s, "Lend($)", s.number())


@rule(Sort.OBJECT, "default-arguments", weight=0.7)
def passed_through(s: Scope) -> Node:
    return code("fallback($)", element(s) if s.chance(0.5) else "")


@rule(Sort.OBJECT, "operators")
def shifted(s: Scope) -> Node:
    return infix("$ << $", operand(s.object()), operand(s.number()))


@rule(Sort.OBJECT, "assignment")
@rule(Sort.SIMPLE, "assignment")
def assigned_object(s: Scope) -> Node:
    target = s.use(Role.OBJECT, writable=True) if s.chance(0.6) else code("produce($)", s.number())
    if s.chance(0.5):
        return infix("$ += $", target, s.number())
    return infix("$ = $", target, element(s))


@rule(Sort.OBJECT, "conditional")
def conditional_object(s: Scope) -> Node:
    return infix("$ ? $ : $", operand(s.test()), s.object(), s.object())


@rule(Sort.OBJECT, "aggregates", weight=0.7)
def member_of_temporary(s: Scope) -> Node:
    return code(s.pick(["Record$.left", "Record$.right"]), record(s))

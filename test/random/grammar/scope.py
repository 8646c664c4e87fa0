"""What may be written at one spot of a program, and the choice among the rules that fit there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random
from typing import Any, TypeVar

from .names import GENERATED_NAMES, PLAIN_NAMES
from .tree import Declare, Node, Sort, Symbol, as_sort, code

T = TypeVar("T")


class Role(Enum):
    """A way to use a name."""

    NUMBER = auto()
    CONSTANT = auto()  # A number that nothing changes.
    OBJECT = auto()
    THROWABLE = auto()  # A plain local Obj.
    ARRAY = auto()  # Of two numbers.
    FUNCTION = auto()  # From a number to a number.
    COROUTINE = auto()  # From a number to an awaitable.
    BORROWER = auto()  # A coroutine that takes an Obj by reference.
    NESTABLE = auto()  # A COROUTINE that returns one of the tasks in nested.h.
    MARKED = auto()  # One that returns a Marked.
    AWAITABLE = auto()
    OBJECT_TYPE = auto()  # Made from a number, and has read().
    SOURCE_TYPE = auto()  # Made from a number, and converts to Obj.
    AWAITABLE_TYPE = auto()  # Made from a number.
    DISCARDED_TYPE = auto()  # An awaitable type with any result, even void.
    FLAG = auto()  # A constant expression.
    PACK = auto()  # Of numbers.


class Capture(Enum):
    """How a lambda can reach a name."""

    FREE = auto()  # Without capturing it.
    SCALAR = auto()  # By reference, or by a copy that shows nothing.
    OBJECT = auto()  # By reference, or by a copy that shows in the trace.
    REFERENCE = auto()
    PACK = auto()
    COPIED_PACK = auto()  # An enclosing lambda's copy, for which GCC rejects `&pack...`.
    THIS = auto()
    NEVER = auto()


@dataclass(frozen=True)
class View:
    """One use of a name: `$.left` is an OBJECT if the name is a Record."""

    role: Role
    pattern: str = "$"
    writable: bool = False


@dataclass(frozen=True)
class Entity:
    symbol: Symbol
    capture: Capture
    views: tuple[View, ...]

    def read_only(self) -> Entity:
        return replace(self, views=tuple(replace(view, writable=False) for view in self.views))


class DoesNotFit(Exception):
    """The rule cannot be used in this scope, so another is tried."""


def require(condition: object) -> None:
    if not condition:
        raise DoesNotFit


Builder = Callable[["Scope"], Node]


@dataclass(frozen=True)
class Rule:
    build: Builder
    feature: str
    weight: float
    leaf: bool


CORE = "core"
RULES: dict[Sort, list[Rule]] = defaultdict(list)
FEATURES: set[str] = set()


def feature(name: str) -> str:
    """Registers something that can be switched off."""
    FEATURES.add(name)
    return name


def rule(
    sort: Sort, name: str = CORE, weight: float = 1, leaf: bool = False
) -> Callable[[Builder], Builder]:
    """Registers a way to make a `sort`. A leaf costs no fuel, so its recursion must end."""

    def register(build: Builder) -> Builder:
        RULES[sort].append(Rule(build, name if name == CORE else feature(name), weight, leaf))
        return build

    return register


CLASHING_NAMES = feature("clashing-names")
SHADOWING = feature("shadowing")
CXX23 = "c++23"  # Off unless asked for, as the output then needs more than C++17.


@dataclass
class Supply:
    """What all the scopes of one case draw on."""

    random: Random
    features: frozenset[str]
    fuel: int = 0  # How many more rules other than leaves may be used.
    serial: int = 0
    calls: int = 0  # How many more tasks may be awaited that await others in their turn.
    reserved: set[str] = field(default_factory=set)  # Macros and template parameters.


@dataclass
class Scope:
    supply: Supply
    entities: dict[str, Entity] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)  # Names that cannot be declared again here.
    nesting: int = 0  # Of expressions, within the current statement.
    returns: str | None = None  # The coroutine's type, or None in an ordinary function.
    may_suspend: bool = False
    may_return: bool = False
    in_capture: bool = False  # In the initialiser of one.
    in_pattern: bool = False  # In what a pack expansion repeats.
    implicit_this: bool = False  # In a lambda that leaves `this` to its default.
    exits: tuple[tuple[str, Symbol], ...] = ()  # Jumps, such as ("break$;", the loop).
    labels: set[str] | None = None  # Those of the function, or None where text is repeated.

    def has(self, name: str) -> bool:
        return name == CORE or name in self.supply.features

    def chance(self, probability: float) -> bool:
        return self.supply.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        require(choices)
        return self.supply.random.choice(choices)

    def literal(self) -> str:
        return f"{self.supply.random.randrange(20)}u"

    def inner(self, **changes: Any) -> Scope:
        """A scope nested in this one."""
        return replace(self, entities=dict(self.entities), **{"taken": set(), **changes})

    def continued(self, **changes: Any) -> Scope:
        """A nested scope that may not redeclare this one's names, such as the body of a loop."""
        return self.inner(taken=set(self.taken), **changes)

    def sealed(self) -> Scope:
        """A nested scope that no jump leaves."""
        return self.inner(exits=(), may_return=False)

    def fresh_name(self, avoid: set[str]) -> str:
        pool = GENERATED_NAMES if self.has(CLASHING_NAMES) and self.chance(0.7) else PLAIN_NAMES
        name = self.pick(pool)
        if name not in avoid | self.supply.reserved:
            return name
        self.supply.serial += 1
        return f"v{self.supply.serial}"

    def symbol(self) -> Symbol:
        """Starts a declaration. Its initialiser cannot use the name, hidden until `bind`."""
        outer = [name for name in self.entities if name not in self.taken | self.supply.reserved]
        if not self.has(SHADOWING):
            name = self.fresh_name(self.taken | set(outer))
        elif outer and self.chance(0.2):
            name = self.pick(outer)
        else:
            name = self.fresh_name(self.taken)
        self.taken.add(name)
        self.entities.pop(name, None)
        return Symbol(name)

    def bind(self, symbol: Symbol, capture: Capture, *views: View) -> Declare:
        self.entities[symbol.name] = Entity(symbol, capture, views)
        return Declare(symbol)

    def label(self) -> Symbol:
        if self.labels is None:
            raise DoesNotFit
        name = self.fresh_name(self.labels)
        self.labels.add(name)
        return Symbol(name)

    def use(self, *roles: Role, writable: bool = False) -> Node:
        """A visible name in one of `roles`."""
        uses = [
            code(view.pattern, entity.symbol)
            for entity in self.entities.values()
            for view in entity.views
            if view.role in roles and (view.writable or not writable)
        ]
        return self.pick(uses)

    def make(self, sort: Sort) -> Node:
        """A random node of `sort`. Leaves grow likelier as expressions nest and fuel runs out."""
        is_statement = sort in (Sort.STATEMENT, Sort.SIMPLE)
        stop = self.supply.fuel <= 0 or self.chance(0.1 if is_statement else 0.3 + self.nesting / 8)
        rules = [r for r in RULES[sort] if self.has(r.feature)]
        rules = [r for r in rules if r.leaf] if stop else rules
        while rules:
            (chosen,) = self.supply.random.choices(rules, [r.weight for r in rules])
            rules.remove(chosen)
            saved = dict(self.entities), self.nesting, self.supply.fuel
            self.supply.fuel -= not chosen.leaf
            self.nesting = 0 if is_statement else self.nesting + 1
            try:
                node = chosen.build(self)
            except DoesNotFit:
                self.entities, self.nesting, self.supply.fuel = saved
                continue
            self.nesting = saved[1]
            return as_sort(sort, node)
        raise DoesNotFit

    def number(self) -> Node:
        return self.make(Sort.NUMBER)

    def inert(self) -> Node:
        return self.make(Sort.INERT)

    def test(self) -> Node:
        return self.make(Sort.TEST)

    def object(self) -> Node:
        return self.make(Sort.OBJECT)

    def prvalue(self) -> Node:
        return self.make(Sort.PRVALUE)

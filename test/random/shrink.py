"""Cuts a failing program down to one small case that fails in the same way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from builds import Bench, Failure
from grammar import Case
from grammar.tree import Node, Sort, as_sort, code, operand, prefixed

SIMPLEST = {
    Sort.DEFINITION: [code("")],
    Sort.STATEMENT: [code(""), code("co_await Wait(1u);")],
    Sort.SIMPLE: [code("note(1u)"), code("co_await Wait(1u)")],
    Sort.BODY: [code("{}")],
    Sort.NUMBER: [code("1u"), prefixed("co_await Wait(1u)")],
    Sort.INERT: [code("1u")],
    Sort.TEST: [code("true"), code("false")],
    Sort.OBJECT: [code("Obj(1u)")],
    Sort.PRVALUE: [code("Obj(1u)")],
    Sort.AWAITABLE: [code("Wait(1u)")],
}


def replacements(node: Node) -> Iterator[Node]:
    """What could stand where `node` does: the simplest of its sort, or something inside it."""
    if node.sort not in SIMPLEST:
        return
    yield from SIMPLEST[node.sort]
    for inner in list(node.walk())[1:]:
        if node.sort is Sort.STATEMENT and inner.sort is Sort.BODY:
            yield inner
        elif node.sort is Sort.STATEMENT and inner.sort is Sort.STATEMENT:
            yield code("{\n$\n}", inner)
        elif node.sort is Sort.STATEMENT and inner.sort in (Sort.NUMBER, Sort.OBJECT):
            yield code("(void)$;", operand(inner))
        elif inner.sort is node.sort:
            yield inner


class Shrinker:
    def __init__(self, bench: Bench, failure: Failure) -> None:
        self.bench, self.failure = bench, failure
        self._tried: set[str] = set()

    def fails(self, cases: Sequence[Case], same_way: bool = True) -> bool:
        build = self.failure.build
        for failure in self.bench.check(cases, [] if build is self.bench.native else [build]):
            if not same_way or failure.kind == self.failure.kind:
                self.failure = failure
                return True
        return False

    def isolate(self, cases: Sequence[Case]) -> Case:
        """The case at fault: the suspect, or else one found by bisection."""
        for case in cases:
            if case.name == self.failure.suspect:
                return case
        while len(cases) > 1:
            half = len(cases) // 2
            cases = cases[:half] if self.fails(cases[:half], same_way=False) else cases[half:]
        if not self.fails(cases, same_way=False):
            raise self.failure  # It takes several cases together.
        return cases[0]

    def shrink(self, case: Case) -> Case:
        """Replaces nodes, outermost first, until no replacement keeps the failure."""
        before = None
        while case is not before:
            before, index = case, 0
            while index < len(nodes := list(case.tree.walk())):
                smaller = self._replace(case, nodes[index])
                case, index = (smaller, index) if smaller else (case, index + 1)
        return case

    def _replace(self, case: Case, node: Node) -> Case | None:
        for new in replacements(node):
            tree = case.tree.replacing(node, as_sort(node.sort, new))
            text = str(tree)
            if len(text) < len(str(case.tree)) and tree.is_closed() and text not in self._tried:
                self._tried.add(text)
                if self.fails([smaller := replace(case, tree=tree)]):
                    return smaller
        return None

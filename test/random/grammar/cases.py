"""A case: one namespace, with a coroutine, what it uses, and a `run()` that explores it."""

from dataclasses import dataclass, field
from random import Random

from .declarations import NUMBER, OBJECT
from .expressions import AWAITABLE_TYPES
from .lambdas import RETURN_TYPES, coroutine_body, function_scope, lambda_
from .names import GENERATED_NAMES, MEMBER_NAMES
from .scope import CXX23, Capture, Role, Scope, Supply, View, feature
from .statements import handlers, return_statement
from .tree import Declare, Node, Sort, Symbol, as_sort, code, indented, joined, one_line

CLASHING_MACROS = feature("clashing-macros")
FUNCTION_TRY_BLOCKS = feature("function-try-blocks")
GLOBALS = feature("globals")
MEMBERS = feature("members")

# For each kind of template parameter: its declaration, how it is used, and possible arguments.
TEMPLATE_PARAMETERS = (
    ("class $", View(Role.OBJECT_TYPE), ("Obj", "Other", "Wide")),
    ("class $", View(Role.SOURCE_TYPE), ("Obj", "Other", "unsigned")),
    ("class $", View(Role.AWAITABLE_TYPE), AWAITABLE_TYPES),
    ("class $", View(Role.DISCARDED_TYPE), ("Wait", "Pause", "Fetch", "Lend", "ViaFree")),
    ("bool $", View(Role.FLAG), ("true", "false")),
    ("bool $", View(Role.FLAG), ("true", "false")),
)

# The same for function parameters. Their copies are made in an unspecified order, so only one of
# those that show in the trace is used at a time.
SILENT_PARAMETERS = (
    ("unsigned $", Capture.SCALAR, NUMBER, "$"),
    ("const unsigned $", Capture.SCALAR, View(Role.CONSTANT), "$"),
    ("const unsigned &$", Capture.SCALAR, View(Role.CONSTANT), "$"),
    ("Quiet $", Capture.REFERENCE, View(Role.CONSTANT, "$.read()"), "$"),
)
TRACED_PARAMETERS = (
    ("Arg $", Capture.REFERENCE, View(Role.NUMBER, "$.read()"), "Arg($)"),
    ("const Obj &$", Capture.OBJECT, View(Role.OBJECT), "$"),
    ("Obj &&$", Capture.OBJECT, OBJECT, "Obj($)"),
)

FUNCTION_ATTRIBUTES = (
    "[[gnu::noinline]]",
    "[[gnu::cold]]",
    "[[nodiscard]]",
    '__attribute__((section("tested_code")))',
    "TARGETED",
)


@dataclass(frozen=True)
class Case:
    seed: int
    tree: Node

    @property
    def name(self) -> str:
        return f"case_{self.seed}"

    @property
    def coroutines(self) -> int:
        return sum(node.sort is Sort.COROUTINE for node in self.tree.walk())

    def __str__(self) -> str:
        return f"namespace {self.name} {{\n{indented(str(self.tree))}}}\n"


@dataclass
class Parameters:
    """A list of parameters, with the arguments for each of two calls."""

    declarations: list[Node] = field(default_factory=list)
    calls: list[list[str]] = field(default_factory=lambda: [[], []])

    def add(self, declaration: Node, first: list[str], second: list[str]) -> None:
        self.declarations.append(declaration)
        self.calls[0].extend(first)
        self.calls[1].extend(second)

    def declared(self) -> Node:
        return joined(", ", self.declarations)


def template_parameter(s: Scope, *views: View) -> Declare:
    symbol = s.symbol()
    s.supply.reserved.add(symbol.name)
    return s.bind(symbol, Capture.FREE, *views)


def template_parameters(s: Scope) -> Parameters:
    parameters = Parameters()
    for pattern, view, choices in s.supply.random.sample(TEMPLATE_PARAMETERS, s.pick([1, 2])):
        first, second = s.supply.random.sample(choices, 2)
        parameters.add(code(pattern, template_parameter(s, view)), [first], [second])
    return parameters


def function_parameters(s: Scope) -> Parameters:
    parameters = Parameters()
    kinds = [s.pick(SILENT_PARAMETERS) for _ in range(s.pick([0, 1, 1, 2]))]
    kinds += [s.pick(TRACED_PARAMETERS)] * s.chance(0.4)
    s.supply.random.shuffle(kinds)
    for pattern, capture, view, argument in kinds:
        first, second = ([str(code(argument, s.literal()))] for _ in range(2))
        parameters.add(code(pattern, s.bind(s.symbol(), capture, view)), first, second)
    return parameters


def add_pack(s: Scope, template: Parameters, function: Parameters) -> None:
    first, second = ([s.literal() for _ in range(s.pick(sizes))] for sizes in ([2, 3], [0, 1]))
    if s.chance(0.3):
        template.add(code("unsigned... $", template_parameter(s, View(Role.PACK))), first, second)
        return
    withheld = MEMBER_NAMES - s.taken
    s.taken |= withheld
    types = template_parameter(s)
    s.taken -= withheld
    template.add(code("class... $", types), [], [])
    values = s.bind(s.symbol(), Capture.PACK, View(Role.PACK))
    function.add(code(s.pick(["$... $", "const $ &...$"]), types.symbol, values), first, second)


def function_body(s: Scope, fuel: int) -> Node:
    """Spends all the fuel on a coroutine's body."""
    s.supply.fuel = fuel
    inside = s.continued()
    made = [inside.make(Sort.STATEMENT)]
    while s.supply.fuel > 0:
        made.append(inside.make(Sort.STATEMENT))
    body = coroutine_body(inside, made)
    if s.has(FUNCTION_TRY_BLOCKS) and s.returns == "Job" and s.chance(0.3):
        return code("try $ $", body, handlers(s))
    if s.has(FUNCTION_TRY_BLOCKS) and s.chance(0.05):
        last = return_statement(s.continued(may_suspend=False))
        return code("try $ catch (const Error &) {\n$\n}", body, last)
    return body


def run(name: str, statements: list[Node]) -> Node:
    explore = f'explore("{name}", [] {{\n$\n}});'
    explored = [as_sort(Sort.DEFINITION, code(explore, each)) for each in statements]
    return code("void run() {\n$\n}", joined("\n", explored))


def function_attribute(s: Scope) -> str:
    return s.pick(FUNCTION_ATTRIBUTES) + " " if s.has("attributes") and s.chance(0.4) else ""


def free_function(outer: Scope, fuel: int) -> tuple[Node, list[Node]]:
    s = function_scope(outer, outer.pick(RETURN_TYPES))
    if s.returns == "Custom" and s.chance(0.5):
        parameters = Parameters()
        declared = code("Tag, unsigned $", s.bind(s.symbol(), Capture.SCALAR, NUMBER))
        parameters.add(declared, ["Tag{}", s.literal()], [])
    else:
        parameters = function_parameters(s)
    head = f"{function_attribute(s)}{s.returns}"
    definition = code(f"{head} tested($) $", parameters.declared(), function_body(s, fuel))
    if s.has("macros") and s.chance(0.1):
        definition = one_line(code("SAME($)", definition))
    return definition, [code(f"drive(tested({', '.join(parameters.calls[0])}));")]


def function_template(outer: Scope, fuel: int) -> tuple[Node, list[Node]]:
    s = function_scope(outer, outer.pick(RETURN_TYPES))
    template, function = template_parameters(s), function_parameters(s)
    if s.has("packs") and s.chance(0.6):
        add_pack(s, template, function)
    elif s.has(CXX23) and s.chance(0.5):
        abbreviated = code("auto $", s.bind(s.symbol(), Capture.SCALAR, NUMBER))
        function.add(abbreviated, [s.literal()], [s.literal()])
    constraint = "requires(sizeof(Obj) > 1) " * (s.has(CXX23) and s.chance(0.3))
    pattern = f"template <$>\n{s.returns} tested($) {constraint}$"
    definition = code(pattern, template.declared(), function.declared(), function_body(s, fuel))
    calls = zip(template.calls, function.calls, strict=True)
    return definition, [code(f"drive(tested<{', '.join(t)}>({', '.join(f)}));") for t, f in calls]


def specialisation(outer: Scope, fuel: int) -> tuple[Node, list[Node]]:
    """An explicit specialisation of a function, or a member of a partial one of a class."""
    s = function_scope(outer, outer.pick(RETURN_TYPES))
    if s.chance(0.5):
        parameter = s.bind(s.symbol(), Capture.SCALAR, NUMBER)
        pattern = "template <class T> $ tested(T);\ntemplate <> $ tested(unsigned $) $"
        definition = code(
            pattern, str(s.returns), str(s.returns), parameter, function_body(s, fuel)
        )
        return definition, [code("drive(tested(1u));")]
    type_ = template_parameter(s, View(Role.OBJECT_TYPE))
    pattern = (
        "template <class> struct Host;\n"
        f"template <class $> struct Host<$ *> {{\nstatic {s.returns} tested() $\n}};"
    )
    definition = code(pattern, type_, type_.symbol, function_body(s, fuel))
    return definition, [code(f"drive(Host<{each} *>::tested());") for each in ("Obj", "Wide")]


def outside_member(outer: Scope, fuel: int) -> tuple[Node, list[Node]]:
    """A coroutine that reaches a private field without being an ordinary member function."""
    s = function_scope(outer, outer.pick(RETURN_TYPES))
    host = s.bind(s.symbol(), Capture.REFERENCE, View(Role.OBJECT, "$.hidden", True))
    forms = [("friend", "", "tested(Host())")]
    forms += [("", "this ", "Host().tested()")] * 2 * s.has(CXX23)
    specifier, this, call = s.pick(forms)
    head = "template <class = void> class Host" if s.chance(0.5) else "class Host"
    pattern = (
        f"{head} {{\nObj hidden = 4u;\n"
        f"public:\n{specifier} {s.returns} tested({this}Host &&$) $\n}};"
    )
    return code(pattern, host, function_body(s, fuel)), [code(f"drive({call});")]


def member_function(outer: Scope, fuel: int) -> tuple[Node, list[Node]]:
    members = outer.inner()
    head, hosts = code(""), ["Host"]
    if members.has("templates") and members.chance(0.3):
        template = template_parameters(members)
        head = code("template <$>\n", template.declared())
        hosts = [f"Host<{', '.join(arguments)}>" for arguments in template.calls]
    qualifier = members.pick(["", "", "const "])
    fields = [
        members.bind(members.symbol(), Capture.THIS, View(role, writable=not qualifier))
        for role in (Role.NUMBER, Role.OBJECT)
    ]
    s = function_scope(members, members.pick(RETURN_TYPES))
    parameters = function_parameters(s)
    signature = code(f"tested($) {qualifier}", parameters.declared())
    start = code("$class Host {\nunsigned $ = 3u;\nObj $ = 4u;\npublic:\n", head, *fields)
    body = function_body(s, fuel)
    if hosts == ["Host"] and s.chance(0.3):
        pattern = f"${s.returns} $;\n}};\n{s.returns} Host::$$"
        definition = code(pattern, start, signature, signature, body)
    else:
        definition = code(f"${s.returns} $$\n}};", start, signature, body)
    arguments = ", ".join(parameters.calls[0])
    return definition, [code(f"drive({host}().tested({arguments}));") for host in hosts]


def local_lambda(outer: Scope, fuel: int) -> tuple[Node, list[Node]]:
    """A lambda coroutine in an ordinary function, whose variables it may capture."""
    s = function_scope(outer, None)
    number = s.bind(s.symbol(), Capture.SCALAR, NUMBER)
    object_ = s.bind(s.symbol(), Capture.OBJECT, OBJECT)
    s.supply.fuel = fuel
    pattern = "void tested(unsigned $) {\nObj $ = 2u;\ndrive($(5u));\n}"
    return code(pattern, number, object_, lambda_(s, s.pick(RETURN_TYPES))), [code("tested(1u);")]


def global_name(s: Scope) -> Node:
    pattern, view = s.pick(
        [
            ("unsigned $ = 9u;", NUMBER),
            ("using $ = Other;", View(Role.OBJECT_TYPE)),
            ("unsigned $(unsigned number) { return note(number + 1); }", View(Role.FUNCTION)),
        ]
    )
    return code(pattern, s.bind(s.symbol(), Capture.FREE, view))


def helper_coroutine(outer: Scope) -> Node:
    symbol = outer.symbol()
    s = function_scope(outer, outer.pick(RETURN_TYPES))
    if s.has("by-value-arguments") and s.chance(0.3):
        pattern, capture, view, role = TRACED_PARAMETERS[0][:3] + (Role.COROUTINE,)
    elif s.chance(0.5):
        pattern, capture, view, role = "unsigned $", Capture.SCALAR, NUMBER, Role.COROUTINE
    else:
        pattern, capture, view, role = TRACED_PARAMETERS[1][:3] + (Role.BORROWER,)
    parameter = code(pattern, s.bind(s.symbol(), capture, view))
    body = function_body(s, 2)
    return code(
        f"{s.returns} $($) $", outer.bind(symbol, Capture.FREE, View(role)), parameter, body
    )


def nestable_coroutine(outer: Scope, is_first: bool) -> Node:
    """It may await one of those before it. The first may await itself once instead."""
    symbol = outer.symbol()
    outer.supply.reserved.add(symbol.name)
    returns = outer.pick(["Lean<>", "Lean<>", "Lean<true>", "Marked", "Marked", "Detached"])
    s = function_scope(outer, returns)
    form = s.pick(["plain", "plain", "traced", "template", *["recursive"] * 2 * is_first])
    s.supply.calls = 1
    pattern, capture, view = TRACED_PARAMETERS[0][:3]
    if form != "traced":
        pattern, capture, view = "unsigned $", Capture.SCALAR, NUMBER
    parameter = code(pattern, s.bind(s.symbol(), capture, view))
    body = function_body(s, 2)
    views = [
        # A variable that holds a COROUTINE's task may be awaited twice.
        *[View(Role.COROUTINE)] * (is_first and returns != "Detached"),
        View(Role.NESTABLE),
        *[View(Role.MARKED)] * (returns == "Marked"),
    ]
    name = outer.bind(symbol, Capture.FREE, *views)
    if form == "recursive":
        again = "{\nif (isFirstCall)\nco_await $(2u, false);\n$\n}"
        return code(
            f"{returns} $($, bool isFirstCall = true) {again}", name, parameter, symbol, body
        )
    head = "template <class = void> " * (form == "template")
    return code(f"{head}{returns} $($) $", name, parameter, body)


def clashing_macro(s: Scope) -> tuple[Node, Node]:
    """A `#define` of a name that the output uses too, and its `#undef`."""
    symbol = Symbol(s.pick([name for name in GENERATED_NAMES if name != "std"]))
    s.supply.reserved.add(symbol.name)
    if s.chance(0.5):
        pattern, view = "#define $ 11u", View(Role.CONSTANT)
    else:
        pattern, view = "#define $(...) note(__VA_ARGS__)", View(Role.FUNCTION)
    return code(pattern, s.bind(symbol, Capture.FREE, view)), code(f"#undef {symbol.name}")


def generate(seed: int, features: frozenset[str], fuel: int) -> Case:
    """The case for `seed`. It uses a random part of `features`, so that rare ones meet."""
    random = Random(seed)
    chosen = frozenset(name for name in sorted(features) if name == CXX23 or random.random() < 0.7)
    s = Scope(Supply(random, chosen))
    before, after = [], []
    if s.has(CLASHING_MACROS) and s.chance(0.2):
        define, undefine = clashing_macro(s)
        before.append(define)
        after.append(undefine)
    if s.has(GLOBALS) and s.chance(0.4):
        before.append(global_name(s))
    if s.chance(0.15):
        before.append(helper_coroutine(s))
    if s.has("nesting") and s.chance(0.3):
        before.extend(nestable_coroutine(s, n == 0) for n in range(s.pick([1, 2, 3])))
        s.supply.calls = 6

    forms = [free_function] * 4
    forms += [member_function, member_function, outside_member] * s.has(MEMBERS)
    forms += [*[function_template] * 4, specialisation] * s.has("templates")
    forms += [local_lambda] * 3 * s.has("lambda-coroutines")
    definition, calls = s.pick(forms)(s, random.randint(fuel // 2, fuel * 3 // 2))
    removable = [as_sort(Sort.DEFINITION, each) for each in before]
    return Case(seed, joined("\n", [*removable, definition, *after, run(f"case_{seed}", calls)]))

"""Compile a program's own code, with a few additions that let statelab follow it.

Each addition uses the built-in name `__statelab__`, whose `run` is the current `RunState`.

- An `assert` reports that it ran, and that it failed, before the program can catch anything. It
  becomes an `if`, so `python -O` cannot drop it. A call such as `self.assertEqual` reports too, and
  so does a test of unittest's.
- Each round of a loop is counted, so an endless loop can be stopped at its line.
- Wherever a function starts or resumes, it notes its name in `ran`. So the loop can tell a step of
  the program from a library's own work.
- Sets get a fixed order, and `datetime.now` reads the virtual clock.

No line moves.
"""

import ast
import linecache
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple, TypeVar

from statelab.programs.mistakes import LEARNERS_FILE, Mistake

N = TypeVar("N", bound=ast.AST)

#: A file and a line, in a form that compiled code can hold as a constant.
Site = tuple[str, int]

HOOKS = "__statelab__"
WRITE_AN_ASSERT = 'Write: assert CONDITION, "What went wrong."'


class Source(NamedTuple):
    text: str
    code: CodeType
    #: The lines of the asserts that are meant to run. `assert False` marks a line that is not.
    asserts: frozenset[Site]
    #: The lines inside a `try` or a `with`, where a cancel makes some code run.
    guarded: frozenset[int]
    #: The code of its functions. Two lambdas on one line have the same key.
    functions: Mapping[object, Sequence[CodeType]]


class Sources(dict[str, Source]):
    """The files that are a program's own, by the name that each is compiled under."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__()
        #: Where the program's imports look first, as they do beside a script.
        self.folder = folder
        #: What each import has found: a module of the program's own, or None for any other.
        self.specs: dict[str, Any] = {}
        #: The caller's own modules, which are set aside during each run.
        self.imported: list[str] | None = None

    def add_program(self, text: str, file: str) -> CodeType:
        """Like `add`, for the main file. Raises a `Mistake` at once if a check cannot fail."""
        for node in ast.walk(ast.parse(text, file)):
            if isinstance(node, ast.stmt) and (problem := _cannot_fail(node)):
                raise Mistake(f"{problem} {WRITE_AN_ASSERT}", node.lineno, file=file)
        return self.add(text, file)

    def add(self, text: str, file: str, flags: int = 0) -> CodeType:
        """Compile a file, or raise `SyntaxError`.

        An assert that cannot fail is reported as a mistake when it runs.
        """
        rewriter = _Rewriter(text, file)
        tree = ast.parse(text, file)
        if file == LEARNERS_FILE and tree.body and isinstance(last := tree.body[-1], ast.Expr):
            last.value = _hook("show", last.value)
        tree = self.extended(ast.fix_missing_locations(rewriter.visit(tree)), text, file)
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code: CodeType = compile(tree, file, "exec", flags, dont_inherit=True, optimize=0)
        functions: dict[object, list[CodeType]] = {}
        for inner in nested_code(code):
            functions.setdefault(_key(inner), []).append(inner)
        self[file] = Source(
            text, code, frozenset(rewriter.asserts), frozenset(rewriter.guarded), functions
        )
        return code

    def extended(self, tree: ast.Module, text: str, file: str) -> ast.Module:
        """A subclass makes further additions here, for a run that someone looks at."""
        return tree

    def add_file_of(self, function: FunctionType) -> None:
        """Add the file of a function that is already defined."""
        if (file := function.__code__.co_filename) not in self:
            self.add("".join(linecache.getlines(file, function.__globals__)), file)

    def place(self, site: Site) -> str:
        """A line, as a message names it."""
        return f"line {site[1]}" if len(self) == 1 else f"{site[0]}:{site[1]}"

    def twin_of(self, code: CodeType) -> CodeType:
        """The rewritten form of a function's code, or the code itself if it has no text."""
        twins = self[code.co_filename].functions.get(_key(code), [])
        return twins[0] if len(twins) == 1 else code


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


@cache
def is_own_file(file: str) -> bool:
    """Whether a file is someone's own code, and not a part of Python, statelab or a package."""
    if sys.platform == "emscripten" or not file.endswith(".py"):
        return False
    path = Path(file).resolve()
    homes = Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[2]
    is_installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not (is_installed or any(map(path.is_relative_to, homes)))


def _key(code: CodeType) -> tuple[object, ...]:
    return code.co_qualname, code.co_firstlineno, code.co_freevars


def _cannot_fail(node: ast.AST) -> str:
    match node:
        case ast.Assert(test=test):
            return _always_true(test)
        case ast.Expr(value=ast.Compare() | ast.Tuple(elts=[ast.Compare(), *_])):
            return "This comparison does nothing by itself."
    return ""


def _always_true(test: ast.expr) -> str:
    match test:
        case ast.Tuple(elts=[_, *_]) | ast.List(elts=[_, *_]) | ast.Set() if not any(
            isinstance(item, ast.Starred) for item in test.elts
        ):
            return "With these brackets, this assert always holds."
        case ast.JoinedStr() | ast.Constant(value=str() | bytes()) if _has_text(test):
            return "This assert tests a string, so it always holds."
        case ast.Constant(value=value) if value:
            return "This assert always holds."
        case ast.ListComp(elt=ast.Name(), generators=[*_, ast.comprehension(ifs=[_, *_])]):
            return ""  # This asks whether any item passes the filter, which can fail.
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
            return "This assert does not test the items. Put all(…) around them."
        case ast.BoolOp(op=ast.Or(), values=values):
            return next(filter(None, map(_always_true, values)), "")
    return ""


def _has_text(string: ast.JoinedStr | ast.Constant) -> bool:
    return bool(string.value if isinstance(string, ast.Constant) else string.values)


def _hook(name: str, *arguments: ast.expr) -> ast.Call:
    run = ast.Attribute(ast.Name(HOOKS, ast.Load()), "run", ast.Load())
    return ast.Call(ast.Attribute(run, name, ast.Load()), list(arguments), [])


def _constant(value: Any) -> ast.Constant:
    return ast.Constant(value)


def _at(place: Any, node: N) -> N:
    """An addition counts as a part of the first line of what it was added to."""
    vars(node).update(lineno=place.lineno, end_lineno=place.lineno, col_offset=0, end_col_offset=0)
    return node


def _awaits(nodes: Iterable[ast.AST]) -> bool:
    waits = ast.Await, ast.AsyncWith, ast.AsyncFor, ast.Yield
    return any(isinstance(inner, waits) for node in nodes for inner in ast.walk(node))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, text: str, file: str) -> None:
        self._lines, self._file = text.split("\n"), file
        self._function = "main"
        self.asserts: set[Site] = set()
        self.guarded: set[int] = set()

    def generic_visit(self, node: ast.AST) -> ast.AST:
        outer = self._function
        if is_function := isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            self._function = node.name
        if isinstance(node, ast.Try | ast.TryStar | ast.With | ast.AsyncWith):
            self.guarded.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
        super().generic_visit(node)
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list) and block:
                is_entry = is_function or isinstance(node, ast.ExceptHandler | ast.AsyncWith)
                is_entry |= field == "finalbody" or _awaits(_heading(node))
                setattr(node, field, list(self._marked(block, is_entry)))
        self._function = outer
        return self._checked(node)

    def _checked(self, node: ast.AST) -> ast.AST:
        def inside(block: list[ast.stmt], *arguments: ast.expr) -> ast.With:
            return _at(node, ast.With([ast.withitem(_hook("checking", *arguments))], block))

        match node:
            case ast.Expr(ast.Call(ast.Attribute(attr=name))) | ast.With(
                [ast.withitem(ast.Call(ast.Attribute(attr=name)))]
            ) if re.match("assert[A-Z_]", name):
                self.asserts.add(line := (self._file, node.lineno))
                return inside([node], _constant(line))
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) if name.startswith("test"):
                if node.args.args and node.args.args[0].arg == "self":
                    node.body = [inside(node.body, _constant(None), ast.Name("self", ast.Load()))]
        return node

    def _marked(self, block: list[ast.stmt], is_entry: bool) -> Iterator[ast.stmt]:
        """Own code starts to run at the top of a function or a handler, and after an await."""
        for index, statement in enumerate(block):
            is_docstring = isinstance(statement, ast.Expr) and isinstance(
                statement.value, ast.Constant
            )
            if is_entry and index == 0 and not is_docstring:
                yield self._mark(statement)
            yield statement
            defines = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            if (is_entry and index == 0 and is_docstring) or (not defines and _awaits([statement])):
                yield self._mark(statement)

    def _mark(self, place: ast.stmt) -> ast.stmt:
        def ran(context: ast.expr_context) -> ast.Attribute:
            return ast.Attribute(ast.Name(HOOKS, ast.Load()), "ran", context)

        first = ast.BoolOp(ast.Or(), [ran(ast.Load()), _constant(self._function)])
        return _at(place, ast.Assign([ran(ast.Store())], first))

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        line, problem = (self._file, node.lineno), _always_true(node.test)
        if not isinstance(node.test, ast.Constant):
            self.asserts.add(line)
        words, measured, expected = self._words(node.test), "", ""
        match node.test:
            case ast.Compare(left, _, [right, *_]) if not isinstance(left, ast.Constant):
                measured = self._words(left)
                if any(isinstance(part, ast.Name) for part in ast.walk(right)):
                    expected = self._words(right)
        self.generic_visit(node)
        if measured and isinstance(node.test, ast.Compare):
            node.test.left = _hook("measure", _constant(measured), node.test.left)
            # After `in`, the picture has to see the container itself.
            if expected and not isinstance(node.test.ops[0], ast.In | ast.NotIn):
                sides = node.test.comparators
                sides[0] = _hook("expect", _constant(expected), sides[0])
        place = _constant(line)
        holds = _hook("holds", place, node.test, _constant(problem))
        fails = _hook("fail", place, _constant(words), *filter(None, [node.msg]))
        return _at(node, ast.If(ast.UnaryOp(ast.Not(), holds), [ast.Raise(fails)], []))

    def _words(self, node: ast.expr) -> str:
        if node.lineno != node.end_lineno:
            return ast.unparse(node)
        return self._lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode()

    def visit_While(self, node: ast.While | ast.For | ast.AsyncFor) -> ast.AST:
        may_poll = isinstance(node, ast.While) and _awaits([node])
        self.generic_visit(node)
        place = _constant((self._file, node.lineno))
        count = _hook("count_waiting_round", place) if may_poll else _hook("count_round")
        node.body.insert(0, _at(node, ast.Expr(count)))
        return node

    visit_For = visit_AsyncFor = visit_While  # noqa: N815

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, _hook("count_round"))
        return node

    def visit_Set(self, node: ast.Set) -> ast.expr:
        self.generic_visit(node)
        return ast.copy_location(_hook("make_set", ast.List(node.elts, ast.Load())), node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        return ast.copy_location(_hook("make_set", ast.ListComp(node.elt, node.generators)), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        for side in node.left, node.right:
            match side:
                case ast.Call(func=ast.Attribute(attr="keys" | "items")):
                    return ast.copy_location(_hook("in_order", node), node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """`set` is replaced only where it makes a set, so annotations and isinstance still work."""
        self.generic_visit(node)
        match node.func:
            case ast.Name(id="defaultdict") | ast.Attribute(attr="defaultdict"):
                node.args[:1] = map(_ordered, node.args[:1])
        for keyword in node.keywords:
            if keyword.arg == "default_factory":
                keyword.value = _ordered(keyword.value)
        node.func = _ordered(node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        """Python's datetime is written in C, so its methods cannot be replaced."""
        self.generic_visit(node)
        if node.attr in ("now", "utcnow", "today") and isinstance(node.ctx, ast.Load):
            return ast.copy_location(_hook("clock_of", node.value, _constant(node.attr)), node)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        """Leave a pattern unchanged, because it may hold no call."""
        pattern, node.pattern = node.pattern, ast.MatchAs()
        self.generic_visit(node)
        node.pattern = pattern
        return node


def _heading(node: ast.AST) -> list[ast.AST]:
    """The part of a compound statement that runs before its block."""
    if isinstance(node, ast.AsyncFor):
        return [node]
    parts = getattr(node, "test", None), getattr(node, "iter", None), *getattr(node, "items", ())
    return [part for part in parts if part]


def _ordered(node: ast.expr) -> ast.expr:
    is_set = isinstance(node, ast.Name) and node.id in ("set", "frozenset")
    return ast.copy_location(_hook("in_order", node), node) if is_set else node

"""Compile a program once more, so that it reports each value that it reads or writes.

Python still does each operation itself. `a.b` becomes `on(site, a).b`, where `on` gives a stand-in
that reports whether `b` is read, written or deleted. A shared name `x` comes with `lambda: x`, from
which the recorder gets the cell or the module that holds it.
"""

import ast
import builtins
from collections.abc import Iterator
from textwrap import dedent
from typing import Any, Literal, NamedTuple

from statelab.programs.listing import Block
from statelab.programs.mistakes import Line
from statelab.programs.runtime.source import HOOKS, Sources

#: The built-in name of the object that the compiled code reports to.
PROBE = "__statelab_probe__"

#: What the code does with a whole value: hand it on, ask for its size, or look inside it.
Use = Literal["pass", "size", "content"]

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_LOOK_INSIDE = {
    "join",
    "extend",
    "update",
    "copy",
    "deepcopy",
    "dumps",
    "measure",
    "expect",
    "fail",
}


class Function(NamedTuple):
    name: str
    lines: Block
    #: The local variables that it uses, in the order of their first mention.
    variables: list[str]


class Site(NamedTuple):
    """A place in the code that reports."""

    line: Line
    #: The function that it is in, or else a nameless one with only this line.
    function: Function
    #: The name that the code uses for the value, if it is a plain name.
    name: str = ""
    use: Use = "pass"
    #: Whether it is in the condition of an `if`, a `while` or an `assert`.
    is_test: bool = False


class ProbedSources(Sources):
    def __init__(self, plain: Sources) -> None:
        super().__init__(plain.folder)
        self.specs, self.imported = plain.specs, plain.imported
        self.sites: list[Site] = []
        #: By the file and the first line of their code.
        self.definitions: dict[tuple[str, int], Function] = {}
        for file, source in plain.items():
            self.add(source.text, file)

    def extended(self, tree: ast.Module, text: str, file: str) -> ast.Module:
        return ast.fix_missing_locations(_Prober(self, text, file).module(tree))


def _is_hook(node: ast.AST) -> bool:
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and node.id == HOOKS


def _mentions(tree: ast.AST) -> list[tuple[str, bool]]:
    """Each name in the order of the text, and whether it is bound there."""
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.arg) and hasattr(node, "lineno"):
            name = node.id if isinstance(node, ast.Name) else node.arg
            binds = not isinstance(getattr(node, "ctx", None), ast.Load)
            found.append((node.lineno, node.col_offset, name, binds))
    return [(name, binds) for *_, name, binds in sorted(found)]


def _bound_by(target: ast.AST) -> Iterator[str]:
    match target:
        case ast.Name(id=name):
            yield name
        case ast.Starred(value=inner):
            yield from _bound_by(inner)
        case ast.Tuple(elts=items) | ast.List(elts=items):
            for item in items:
                yield from _bound_by(item)


class _Prober(ast.NodeTransformer):
    def __init__(self, sources: ProbedSources, text: str, file: str) -> None:
        self._sources, self._lines, self._file = sources, text.split("\n"), file
        self._function: Function | None = None
        #: The names that hold data and that other code can see, here and in the function around.
        self._shared: set[str] = set()
        self._is_test = False

    def module(self, tree: ast.Module) -> ast.Module:
        declared = {n for g in ast.walk(tree) if isinstance(g, ast.Global) for n in g.names}
        code = (s for s in tree.body if not isinstance(s, _Function | ast.ClassDef))
        self._shared = declared | {name for s in code for name, binds in _mentions(s) if binds}
        is_main = not self._sources
        body: list[ast.stmt] = []
        for statement in tree.body:
            if is_main:
                changed = self.visit(statement)
                body += changed if isinstance(changed, list) else [changed]
            else:  # What a module does as it is imported is no step of a task.
                body.append(self._definitions_in(statement))
        tree.body = body
        return tree

    def _block(self, node: Any) -> Block:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        lines = dedent("\n".join(self._lines[first - 1 : node.end_lineno])).split("\n")
        return {Line(self._file, number): text for number, text in enumerate(lines, first)}

    def _definitions_in(self, node: Any) -> Any:
        if isinstance(node, _Function):
            return self.visit(node)
        for child in ast.iter_child_nodes(node):
            self._definitions_in(child)
        return node

    visit_ClassDef = _definitions_in  # noqa: N815

    def _report(self, hook: str, place: Any, *values: ast.expr, **about: Any) -> ast.Call:
        sites, line = self._sources.sites, Line(self._file, place.lineno)
        function = self._function or Function("", {line: self._lines[line.number - 1].strip()}, [])
        sites.append(Site(line, function, is_test=self._is_test, **about))
        method = ast.Attribute(ast.Name(PROBE, ast.Load()), hook, ast.Load())
        call = ast.Call(method, [ast.Constant(len(sites) - 1), *values], [])
        vars(call).update(lineno=line.number, end_lineno=line.number, col_offset=0)
        call.end_col_offset = 0
        return call

    def _holder(self, name: str) -> ast.Lambda:
        nothing = ast.arguments([], [], None, [], [], None, [])
        return ast.Lambda(nothing, ast.Name(name, ast.Load()))

    def visit_FunctionDef(self, node: _Function) -> ast.AST:
        outer = self._function, self._shared, self._is_test
        inside = [*ast.walk(node)]
        nested = [n for n in inside[1:] if isinstance(n, _Function | ast.Lambda)]
        mentions = _mentions(node)
        declared = {n for d in inside if isinstance(d, ast.Global) for n in d.names}
        declared |= {n for d in node.body if isinstance(d, ast.Nonlocal) for n in d.names}
        own = dict.fromkeys(name for name, binds in mentions if binds and name not in declared)
        captured = {name for inner in nested for name, binds in _mentions(inner) if not binds}
        captured |= {n for d in inside if isinstance(d, ast.Nonlocal) for n in d.names}
        used = {name.id for name in inside if isinstance(name, ast.Name)}
        self._shared = (self._shared - own.keys()) | (own.keys() & captured) | declared
        lines, self._is_test = self._block(node), False
        self._function = Function(node.name, lines, [name for name in own if name in used])
        self._sources.definitions[self._file, next(iter(lines)).number] = self._function
        body = ast.Module(node.body, [])
        self.generic_visit(body)
        node.body = body.body
        entry = ast.copy_location(ast.Expr(call := self._report("enter", node)), call)
        node.body.insert(int(ast.get_docstring(node, clean=False) is not None), entry)
        self._function, self._shared, self._is_test = outer
        return node

    visit_AsyncFunctionDef = visit_FunctionDef  # noqa: N815

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if node.value:
            node.value = self._report("leave", node, self.visit(node.value))
        return node

    # Names.

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._shared and isinstance(node.ctx, ast.Load):
            return self._report("load", node, node, self._holder(node.id), name=node.id)
        return node

    def _stores(self, place: ast.AST, *targets: ast.AST | None) -> list[ast.stmt]:
        names = (n for target in targets if target for n in _bound_by(target) if n in self._shared)
        calls = (
            self._report("store", place, ast.Name(name, ast.Load()), self._holder(name), name=name)
            for name in names
        )
        return [ast.copy_location(ast.Expr(call), call) for call in calls]

    def visit_Assign(self, node: ast.Assign) -> Any:
        if _is_hook(node.targets[0]):
            return node
        return [self.generic_visit(node), *self._stores(node, *node.targets)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if not node.value:
            return node
        node.target, node.value = self.visit(node.target), self.visit(node.value)
        return [node, *self._stores(node, node.target)]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        before = []
        if isinstance(node.target, ast.Name):
            name = ast.copy_location(ast.Name(node.target.id, ast.Load()), node)
            before.append(ast.copy_location(ast.Expr(self._used(name, "pass")), node))
        return [*before, self.generic_visit(node), *self._stores(node, node.target)]

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
        self.generic_visit(node)
        if (name := node.target.id) in self._shared:
            return self._report("store", node, node, self._holder(name), name=name)
        return node

    # Attributes and items.

    def _on(self, place: ast.AST, owner: ast.expr) -> ast.Call:
        return self._report("on", place, self.visit(owner), name=getattr(owner, "id", ""))

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if not _is_hook(node):
            node.value = self._on(node, node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        node.value, node.slice = self._on(node, node.value), self.visit(node.slice)
        return node

    # Whole values.

    def _used(self, node: ast.expr, use: Use) -> ast.expr:
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Await):
            return self._report(
                "use", node, self.visit(node), use=use, name=getattr(node, "id", "")
            )
        changed: ast.expr = self.visit(node)
        return changed

    def _tested(self, node: ast.expr) -> ast.expr:
        outer, self._is_test = self._is_test, True
        node, self._is_test = self._used(node, "size"), outer
        return node

    def visit_If(self, node: ast.If | ast.While | ast.IfExp) -> ast.AST:
        test, node.test = self._tested(node.test), ast.Constant(None)
        self.generic_visit(node)
        node.test = test
        return node

    visit_While = visit_IfExp = visit_If  # noqa: N815

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        items, node.iter = self._used(node.iter, "content"), ast.Constant(None)
        self.generic_visit(node)
        node.iter = items
        if isinstance(node, ast.For):
            node.body[:0] = self._stores(node, node.target)
        return node

    visit_comprehension = visit_For

    def visit_withitem(self, node: ast.withitem) -> ast.AST:
        node.context_expr = self._used(node.context_expr, "pass")
        node.optional_vars = node.optional_vars and self.visit(node.optional_vars)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        is_identity = isinstance(node.ops[0], ast.Is | ast.IsNot)
        node.left = self._used(node.left, "pass" if is_identity else "content")
        if len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn):
            node.comparators = [self._on(node, node.comparators[0])]
        else:
            node.comparators = [self._used(side, "content") for side in node.comparators]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        node.left, node.right = self._used(node.left, "content"), self._used(node.right, "content")
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        node.values = [self._used(value, "size") for value in node.values]
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        node.operand = self._used(node.operand, "size")
        return node

    def visit_Starred(self, node: ast.Starred | ast.FormattedValue) -> ast.expr:
        if isinstance(getattr(node, "ctx", None), ast.Store):
            self.generic_visit(node)
        else:
            node.value = self._used(node.value, "content")
        return node

    visit_FormattedValue = visit_Starred  # noqa: N815

    def visit_Dict(self, node: ast.Dict) -> ast.expr:
        pairs = zip(node.keys, node.values, strict=True)
        node.values = [self.visit(v) if key else self._used(v, "content") for key, v in pairs]
        node.keys = [key and self.visit(key) for key in node.keys]
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        is_built_in = isinstance(node.func, ast.Name) and hasattr(builtins, name)
        use: Use = "content" if is_built_in or name in _LOOK_INSIDE else "pass"
        if name in ("len", "bool", "holds"):
            use = "size"
        node.func = self.visit(node.func)
        node.args = [self._used(argument, use) for argument in node.args]
        node.keywords = [self.visit(keyword) for keyword in node.keywords]
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        """A pattern may hold no call."""
        pattern, node.pattern = node.pattern, ast.MatchAs()
        self.generic_visit(node)
        node.pattern = pattern
        return node

"""The public API as plain data, and the rule for what a later release may change in it.

A surface maps the name of each thing (a class, a member, a parameter, a flag, a JSON key) to facts
about it. Annotations are left out, because they name modules that are free to move.

Run as a module, this prints the surface of whichever release comes first on the path.
"""

import ast
import dataclasses
import inspect
import json
from enum import Enum
from importlib import import_module
from importlib.metadata import entry_points

import click
import msgspec

MODULES = (
    "coup_engine",
    "coup_engine.bots",
    "coup_engine.events",
    "coup_engine.questions",
    "coup_engine.script",
    "coup_protocol",
    "coup_protocol.core.records",
    "coup_protocol.net",
)
# Only the package calls these constructors, and their arguments are internal.
_NOT_MADE_BY_USERS = {"coup_protocol.net.Session"}


def breaks(old, new):
    """Each old thing keeps each of its facts, and none needs more than it did."""
    found = []
    for name, facts in old.items():
        if name not in new:
            found.append(f"{name} is gone")
            continue
        for fact, value in facts.items():
            if fact != "required_by" and (now := new[name].get(fact)) != value:
                found.append(f"{name}: {fact} was {value}, and is {now}")
    for name, facts in new.items():
        if facts.get("required_by") in old and "required_by" not in old.get(name, {}):
            found.append(f"{name} is newly required")
    return found


def of_this_release():
    surface = {}
    for name in MODULES:
        surface |= of_module(import_module(name))
    (script,) = entry_points(group="console_scripts", name="coup")
    return surface | of_command("coup", script.load())


def as_text(surface):
    """JSON, with one line for each thing."""
    lines = (f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in sorted(surface.items()))
    return "{\n" + ",\n".join(lines) + "\n}"


# Python


def of_module(module):
    """What is in `__all__` or, if there is none, all that the module defines."""
    names = getattr(module, "__all__", None) or [
        name
        for name, value in vars(module).items()
        if _is_public(name) and getattr(value, "__module__", None) == module.__name__
    ]
    surface = {}
    for name in names:
        surface.update(_describe(f"{module.__name__}.{name}", getattr(module, name)))
    return surface


def _describe(name, value):
    if inspect.ismodule(value):
        yield name, {"kind": "module"}
    elif inspect.isclass(value):
        yield from _class(name, value)
    elif callable(value):
        yield from _function(name, value, "function")
    elif isinstance(value, tuple):
        yield name, {"kind": "tuple"} | {f"item {i}": _show(each) for i, each in enumerate(value)}
    else:
        yield name, {"kind": "constant", "value": _show(value)}


def _class(name, cls):
    ours = [base for base in cls.__mro__ if _package(base) == _package(cls)]
    members = {key: value for base in reversed(ours) for key, value in vars(base).items()}
    kind = _kind(cls)
    facts = {"kind": kind}
    for base in cls.__mro__[1:-1]:
        if base.__module__ in ("builtins", *MODULES) or issubclass(base, BaseException):
            facts[f"is a {base.__name__}"] = True
    if kind == "named tuple":  # Callers unpack it, so it cannot grow.
        facts["length"] = len(cls._fields)
    if kind == "protocol":  # Callers implement it, so it cannot grow.
        methods = filter(_is_public, members)
        facts["methods"] = {
            key: list(inspect.signature(members[key]).parameters) for key in methods
        }
    yield name, facts

    has_constructor = kind in ("struct", "dataclass", "named tuple") or "__init__" in members
    if has_constructor and kind not in ("enum", "protocol") and name not in _NOT_MADE_BY_USERS:
        yield from _parameters(name, cls)
    attributes = [field.name for field in dataclasses.fields(cls)] if kind == "dataclass" else []
    attributes += [key for base in ours for key in _assigned_to_self(base)]
    for key in filter(_is_public, attributes):
        yield f"{name}.{key}", {"kind": "attribute"}
    for key in filter(_is_public, members.keys() | getattr(cls, "__members__", {}).keys()):
        yield from _member(f"{name}.{key}", cls, key, members.get(key))


def _member(name, cls, key, member):
    if key in getattr(cls, "__members__", ()):
        yield name, {"kind": "member", "value": _show(cls[key].value)}
    elif isinstance(member, classmethod | staticmethod):
        yield from _function(name, getattr(cls, key), "class method")
    elif inspect.isfunction(member):
        yield from _function(name, member.__get__(cls), "method")
    else:  # A field and a property are read alike, so one may become the other.
        yield name, {"kind": "attribute"}


def _kind(cls):
    kinds = {
        "enum": issubclass(cls, Enum),
        "exception": issubclass(cls, BaseException),
        "struct": issubclass(cls, msgspec.Struct),
        "dataclass": dataclasses.is_dataclass(cls),
        "named tuple": issubclass(cls, tuple),
        "protocol": getattr(cls, "_is_protocol", False),
    }
    return next((kind for kind, fits in kinds.items() if fits), "class")


def _assigned_to_self(cls):
    """Attributes that only instances have, and that no class therefore lists."""
    if _kind(cls) not in ("class", "exception"):
        return []
    methods = filter(inspect.isfunction, vars(cls).values())
    source = "if True:\n    pass\n" + "".join(map(inspect.getsource, methods))  # They are indented.
    return [
        node.attr
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    ]


def _function(name, function, kind):
    yield name, {"kind": f"async {kind}" if inspect.iscoroutinefunction(function) else kind}
    yield from _parameters(name, function)


def _parameters(name, function):
    made = _defaults_from_factories(function)
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{name}({'*' if each.kind is each.VAR_POSITIONAL else '**'})", {}
            continue
        facts = {}
        if each.kind is not each.KEYWORD_ONLY:
            facts["position"] = position
        if each.kind is not each.POSITIONAL_ONLY:
            facts["by_name"] = True
        if each.default is each.empty:
            facts["required_by"] = name
        else:
            facts["default"] = _show(made.get(each.name, each.default))
        yield f"{name}({each.name})", facts


def _defaults_from_factories(cls):
    """A signature shows only that such a default exists."""
    fields = ()
    if dataclasses.is_dataclass(cls):
        fields = dataclasses.fields(cls)
    elif inspect.isclass(cls) and issubclass(cls, msgspec.Struct):
        fields = msgspec.structs.fields(cls)
    return {each.name: each.default_factory() for each in fields if callable(each.default_factory)}


def _show(value):
    """Like `repr`, but it stays the same when a class moves or gains a field with a default."""
    if isinstance(value, msgspec.Struct):
        defaults = {each.name: each.default for each in msgspec.structs.fields(value)}
        given = msgspec.structs.asdict(value).items()
        chosen = (f"{key}={_show(each)}" for key, each in given if each != defaults[key])
        return f"{type(value).__name__}({', '.join(chosen)})"
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    return value.__name__ if callable(value) else repr(value)


def _is_public(name):
    return not name.startswith("_")


def _package(cls):
    return cls.__module__.partition(".")[0]


# The command line


def of_command(name, command, parent=None):
    context = click.Context(command, parent, **command.context_settings)
    surface, arguments = {name: {"kind": "command"}}, 0
    for each in command.get_params(context):
        info = each.to_info_dict()
        is_flag = info.get("is_flag", False)
        facts = {"values": 0 if is_flag else each.nargs}
        if info["default"] is not None and not is_flag:
            facts["default"] = str(info["default"])
        if each.envvar:
            facts["variable"] = each.envvar
        if each.required:
            facts["required_by"] = name
        if isinstance(each, click.Argument):
            arguments += 1
            surface[f"{name} argument {arguments}"] = facts
        else:
            surface |= {f"{name} {flag}": facts for flag in each.opts + each.secondary_opts}
    if isinstance(command, click.Group):
        for word in command.list_commands(context):
            surface |= of_command(f"{name} {word}", command.get_command(context, word), context)
    return surface


def of_json(name, *values):
    """Every key in these values, at any depth, with the types that it has besides null."""
    types = {dict: "object", list: "list", str: "string", bool: "boolean"}
    facts = {types.get(type(value), "number"): True for value in values if value is not None}
    surface = {name: facts}
    objects = [value for value in values if isinstance(value, dict)]
    for key in {key for each in objects for key in each}:
        surface |= of_json(f"{name}.{key}", *(each[key] for each in objects if key in each))
    if items := [item for value in values if isinstance(value, list) for item in value]:
        surface |= of_json(f"{name}[]", *items)
    return surface


if __name__ == "__main__":
    print(as_text(of_this_release()))

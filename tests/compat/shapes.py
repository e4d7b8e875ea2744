"""Shapes as the wire sees them: tags, fields, defaults and bounds, but no name of a class."""

import msgspec
from msgspec import inspect

from coup_protocol import Reason


def describe(shapes):
    """A flat map from the path of each part of these shapes to facts about it."""
    return {
        path: facts
        for name, shape in shapes.items()
        for path, facts in _parts(name, inspect.type_info(shape))
    }


def _parts(path, info):
    if isinstance(info, inspect.UnionType):
        for each in info.types:
            yield from _parts(f"{path}|{getattr(each, 'tag', None) or _type(each)}", each)
    elif isinstance(info, inspect.StructType):
        config = info.cls.__struct_config__
        options = ("tag", "tag_field", "array_like", "omit_defaults", "forbid_unknown_fields")
        facts = {option: getattr(config, option) for option in options}
        yield path, facts | {"fields": [field.encode_name for field in info.fields]}
        for field in info.fields:
            if not field.required:
                yield f"{path}.{field.encode_name} default", _default(field)
            yield from _parts(f"{path}.{field.encode_name}", field.type)
    elif isinstance(info, inspect.EnumType):
        # Reason also holds codes that are never sent, so it has a test of its own.
        yield path, "a reason" if info.cls is Reason else sorted(each.value for each in info.cls)
    else:
        facts = {"type": _type(info)}
        for key, value in msgspec.structs.asdict(info).items():
            if isinstance(value, inspect.Type):
                yield from _parts(f"{path} {key}", value)
            elif value is not None:
                facts[key] = value
        yield path, facts


def _type(info):
    return type(info).__name__


def _default(field):
    value = field.default_factory() if callable(field.default_factory) else field.default
    return msgspec.msgpack.encode(value).hex()

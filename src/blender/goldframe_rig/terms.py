"""What a shader socket carries, as a formula of UVs, images and colour attributes."""
from dataclasses import dataclass, replace
from typing import Any, Callable, Optional

import numpy as np
from mathutils import Euler

LUMINANCE = (0.2126, 0.7152, 0.0722)


@dataclass(frozen=True, eq=False)
class Term:
    """Its value is an array whose last axis has one number or three. With no `function`, it is an input."""

    function: Optional[Callable[..., Any]]
    operands: tuple["Term", ...] = ()
    inputs: frozenset["Term"] = frozenset()  # those that it is computed from
    warnings: frozenset[str] = frozenset()  # they count only if the term is used
    value: Any = None  # of a constant
    source: Any = None  # of an input: a UVMap, a Texture or a ColorAttribute
    is_alpha: bool = False  # which part of its source an input is
    is_fraction: bool = False  # it is known to lie between 0 and 1
    is_unlinked: bool = False  # a constant from a socket with no link; an image takes its UVs in place of one


@dataclass(frozen=True)
class UVMap:
    name: str


@dataclass(frozen=True)
class ColorAttribute:
    name: str


@dataclass(eq=False)
class Texture:
    """An Image Texture node."""

    name: str
    node: Any
    vector: Term
    is_alpha_used: bool = False


def constant(*values: float) -> Term:
    return Term(None, value=np.array(values, np.float32), is_fraction=all(0 <= value <= 1 for value in values))


ZERO, ONE = constant(0), constant(1)


def is_equal(term: Term, number: float) -> bool:
    return term.value is not None and not term.warnings and bool((term.value == number).all())


def inputs_of(term: Term) -> frozenset[Term]:
    return frozenset([term]) if term.source else term.inputs


def sources_of(kind: type, *terms: Term) -> list[Any]:
    return list({given.source for term in terms for given in inputs_of(term) if isinstance(given.source, kind)})


def computed(function: Callable[..., Any], arrays: list[Any]) -> Any:
    """As in Cycles, what has no value, such as x / 0, is 0."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(np.asarray(function(*arrays), np.float32), posinf=0, neginf=0)


def apply(function: Callable[..., Any], *operands: Term, is_fraction: bool = False) -> Term:
    warnings = frozenset(text for term in operands for text in term.warnings)
    inputs = frozenset(given for term in operands for given in inputs_of(term))
    if inputs:
        return Term(function, operands, inputs, warnings, is_fraction=is_fraction)
    return replace(constant(*computed(function, [term.value for term in operands])), warnings=warnings)


def warned(term: Term, text: str) -> Term:
    return replace(apply(np.positive, term, is_fraction=term.is_fraction), warnings=term.warnings | {text})


def evaluate(term: Term, read: Callable[[Term], Any], known: dict[Term, Any]) -> Any:
    if term not in known:
        known[term] = (computed(term.function, [evaluate(given, read, known) for given in term.operands])
                       if term.function else read(term) if term.source else term.value)
    return known[term]


def multiply(a: Term, b: Term) -> Term:
    if is_equal(a, 0) or is_equal(b, 1):
        return a
    if is_equal(b, 0) or is_equal(a, 1):
        return b
    return apply(np.multiply, a, b, is_fraction=a.is_fraction and b.is_fraction)


def add(a: Term, b: Term) -> Term:
    return b if is_equal(a, 0) else a if is_equal(b, 0) else apply(np.add, a, b)


def subtract(a: Term, b: Term) -> Term:
    if is_equal(a, 1) and b.function in OPPOSITES:
        return apply(OPPOSITES[b.function], *b.operands, is_fraction=True)
    return apply(np.subtract, a, b, is_fraction=is_equal(a, 1) and b.is_fraction)


def saturate(term: Term) -> Term:
    return term if term.is_fraction else apply(lambda x: np.clip(x, 0, 1), term, is_fraction=True)


def mix(share: Term, a: Term, b: Term) -> Term:
    if a is b or (is_equal(a, 1) and is_equal(b, 1)):
        return a
    mixed = add(multiply(subtract(ONE, share), a), multiply(share, b))
    is_fraction = share.is_fraction and a.is_fraction and b.is_fraction
    return replace(mixed, is_fraction=True) if is_fraction and mixed.function else mixed


def factors_of(term: Term) -> list[Term]:
    if term.function is not np.multiply or not term.inputs:
        return [term]
    return [factor for operand in term.operands for factor in factors_of(operand)]


def as_triple(array: Any) -> Any:
    return np.broadcast_to(array, array.shape[:-1] + (3,))


def joined(*channels: Any) -> Any:
    return np.concatenate(np.broadcast_arrays(*channels), -1)


def converted(term: Term, given: str, wanted: str) -> Term:
    """What a link does between sockets of two types."""
    if wanted != "VALUE" or given not in ("RGBA", "VECTOR"):
        return term
    weights = np.array(LUMINANCE if given == "RGBA" else (1 / 3,) * 3)
    return apply(lambda x: (as_triple(x) @ weights)[..., None], term, is_fraction=term.is_fraction)


def mapped(kind: str, vector: Any, location: Any, rotation: Any, scale: Any) -> Any:
    turn = np.array(Euler(as_triple(rotation).reshape(-1, 3)[0]).to_matrix())
    if kind == "TEXTURE":
        return as_triple(vector - location) @ turn / scale
    return as_triple(vector * scale) @ turn.T + (location if kind == "POINT" else 0)


OPPOSITES: dict[Any, Any] = {np.greater: np.less_equal, np.less_equal: np.greater,
                             np.less: np.greater_equal, np.greater_equal: np.less}
# The operations of the Math and Vector Math nodes, and the Mix node's ways to blend at a factor of 1.
ARITHMETIC: dict[str, Callable[[Term, Term, Term], Term]] = {
    "ADD": lambda a, b, c: add(a, b),
    "SUBTRACT": lambda a, b, c: subtract(a, b),
    "MULTIPLY": lambda a, b, c: multiply(a, b),
    "SCALE": lambda a, b, c: multiply(a, b),
    "MULTIPLY_ADD": lambda a, b, c: add(multiply(a, b), c),
    "DIVIDE": lambda a, b, c: multiply(a, apply(np.reciprocal, b)),
    "POWER": lambda a, b, c: apply(np.power, a, b),
    "SQRT": lambda a, b, c: apply(np.sqrt, a),
    "ABSOLUTE": lambda a, b, c: apply(np.abs, a),
    "MINIMUM": lambda a, b, c: apply(np.minimum, a, b),
    "MAXIMUM": lambda a, b, c: apply(np.maximum, a, b),
    "FLOOR": lambda a, b, c: apply(np.floor, a),
    "CEIL": lambda a, b, c: apply(np.greater, a, ZERO, is_fraction=True) if a.is_fraction else apply(np.ceil, a),
    "ROUND": lambda a, b, c: (apply(np.greater_equal, a, constant(0.5), is_fraction=True) if a.is_fraction
                              else apply(lambda x: np.floor(x + 0.5), a)),
    "GREATER_THAN": lambda a, b, c: apply(np.greater, a, b, is_fraction=True),
    "LESS_THAN": lambda a, b, c: apply(np.less, a, b, is_fraction=True),
}
BLENDS: dict[str, Callable[[Term, Term], Term]] = {
    "MIX": lambda a, b: b,
    "ADD": add,
    "SUBTRACT": subtract,
    "MULTIPLY": multiply,
    "SCREEN": lambda a, b: subtract(ONE, multiply(subtract(ONE, a), subtract(ONE, b))),
    "OVERLAY": lambda a, b: apply(lambda x, y: np.where(x < 0.5, 2 * x * y, 1 - 2 * (1 - x) * (1 - y)), a, b),
    "DIFFERENCE": lambda a, b: apply(np.abs, subtract(a, b)),
    "DARKEN": lambda a, b: apply(np.minimum, a, b),
    "LIGHTEN": lambda a, b: apply(np.maximum, a, b),
}

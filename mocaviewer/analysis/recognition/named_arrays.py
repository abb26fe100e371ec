"""What a model has learnt, as plain arrays by name. That is also how it is stored."""

import numpy as np

Arrays = dict[str, np.ndarray]


def prefixed(member: str, arrays: Arrays) -> Arrays:
    """The arrays of one member of a model, named so that they can stand among the others'."""
    return {f"{member}.{name}": array for name, array in arrays.items()}


def with_prefix(member: str, arrays: Arrays) -> Arrays:
    """The arrays of that member again, under their own names."""
    prefix = f"{member}."
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}

"""Oracles are slow, and many tests ask them the same."""

from functools import wraps


def remembered(oracle):
    """Cached by how the arguments print, since tests change their cases. Each caller gets its own copy."""
    answers = {}

    @wraps(oracle)
    def answer(*arguments, **keywords):
        key = repr((arguments, keywords))
        if key not in answers:
            answers[key] = oracle(*arguments, **keywords)
        return answers[key].copy()

    return answer

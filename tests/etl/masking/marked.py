"""Test cases as inline markup: in 患者⟦张三⟧，男 the brackets hold what must be masked."""

import re

_MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)


def source_of(case):
    return _MARKED.sub(r"\1", case)


def starred(case):
    return _MARKED.sub(lambda marked: "*" * len(marked[1]), case)


def marked_spans(case):
    for index, marked in enumerate(_MARKED.finditer(case)):
        start = marked.start() - 2 * index
        yield start, start + len(marked[1])

"""Finds where a cleaned note speaks of a relative: 父母均无高血压 denies nothing of the patient."""

import re

import numpy as np

from extraction.ragged import Mask
from extraction.text.patterns import any_of
from extraction.text.wordlists import ATTENDING, PATIENT, RELATIVES

KIN = rf"(?:{any_of(RELATIVES)}|[父母兄姐弟妹]|有?\d?[一二两]?[子女兄姐弟妹])"
THE_PATIENT = rf"{any_of(PATIENT)}(?![的之其]?{KIN})"

_STORY = re.compile(rf"{any_of(RELATIVES)}.*?(?=$|。|{THE_PATIENT}|{any_of(ATTENDING)})", re.MULTILINE)
_NOT_THE_SUBJECT = re.compile(r"(?<=[被由在与向随])|(?<=[被由在与向随]其)")  # 由其母抱入, 在家中
_FAMILY_HISTORY_CLAUSE = re.compile(r"(?<![^,;。\n])[^,;。\n]*家族")


def find_relatives(text: str) -> Mask:
    """For each character."""
    of_relative = np.zeros(len(text), dtype=bool)
    stories = [story for story in _STORY.finditer(text) if not _NOT_THE_SUBJECT.match(text, story.start())]
    if "家族" in text:
        stories += _FAMILY_HISTORY_CLAUSE.finditer(text)
    for story in stories:
        of_relative[story.start() : story.end()] = True
    return of_relative

class SettingsError(Exception):
    """A flag, a variable or a line of emrkb.toml is wrong."""


class QuestionError(SettingsError):
    """A term, a parameter or a cohort's definition cannot be used as it was given."""


class RunError(Exception):
    """A run did not load all of its input. The message cites sources by their ledger ids."""


class ReviewError(Exception):
    """A verdict cannot be recorded as it was given."""


class GoneError(ReviewError):
    """What a verdict names is no longer there: the note was edited or reprocessed, or another verdict came first."""

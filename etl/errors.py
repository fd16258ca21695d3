class SettingsError(Exception):
    """A flag, a variable or a line of emrkb.toml is wrong."""


class RunError(Exception):
    """A run did not load all of its input. The message cites sources by their ledger ids."""

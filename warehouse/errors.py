"""Messages go to logs, so they carry no row: drivers' own errors quote rows, and are never chained."""


class StoreError(Exception):
    """A store refused, and will again until someone acts."""


class StoreUnavailableError(StoreError):
    """A store did not answer. Trying again later may work."""


class QueryTimeoutError(StoreError):
    """Someone's query reached its time limit."""

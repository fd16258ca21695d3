"""What operating systems, Office and export jobs leave beside the data."""

_PREFIXES = (".", "~$")
_NAMES = {
    "__macosx",
    "thumbs.db",
    "desktop.ini",
    "$recycle.bin",
    "system volume information",
    "lost+found",
    "_success",
}


def is_stray(name: str) -> bool:
    return name != ".." and (name.startswith(_PREFIXES) or name.lower() in _NAMES)

"""The words the masking rules go by, as they stand in cleaned text: half-width, lower-case, simplified."""


def words(spaced: str) -> list[str]:
    return spaced.split()

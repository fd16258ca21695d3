"""Codes a diagnosis whose site is written apart from it, as in 贲门:腺癌."""

import re
from collections.abc import Callable, Collection

from etl.naming import guards, hierarchy
from etl.naming.glossary import Glossary, one_of
from etl.naming.tables import Term
from etl.naming.wordlists.diagnoses import AT_A_SITE

_AT_A_SITE = [(re.compile(pattern), replacement) for pattern, replacement in AT_A_SITE]


def at_sites(
    name: str, sites: Collection[str], own: str | None, find: Callable[[str], Term | None], glossary: Glossary
) -> Term | None:
    """The term that the sites give, or None where they add nothing to the name's `own` code, or disagree."""
    for pattern, replacement in _AT_A_SITE:
        name = pattern.sub(replacement, name)
    # 胃 adds nothing to 胃窦, nor to 胃癌.
    telling = [site for site in sites if site not in name and sum(site in other for other in sites) == 1]
    found = {site: find(site + name) for site in telling}
    # A layer or a margin is no rival to an organ, but another organ is, even one that gives no code.
    terms = {term for site, term in found.items() if term or guards.names_a_site(site)}
    categories = {term and hierarchy.category(term.code) for term in terms}
    if own and guards.names_a_site(name):
        categories.add(hierarchy.category(own))
    if not terms or len(categories) > 1 or not (category := categories.pop()):
        return None
    if len(terms) == 1:
        return terms.pop()
    # Two parts of one organ: a cancer's category keeps .9 for the organ as a whole.
    return one_of(glossary.rubric(f"{category}.9")) if category.startswith("C") else None

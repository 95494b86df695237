"""The words in `roles.toml`, and the role that a field's header gives it."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from linkdb.model.spec import ROLES, Role

LETTERS = str.maketrans({"ł": "l", "đ": "d", "ð": "d", "ø": "o", "æ": "ae", "þ": "th"})
"""Those that Unicode does not split into a plain letter and an accent."""


@cache
def listed_words(name: str, key: str | None = None) -> frozenset[str]:
    """One of a role's lists or, with no `key`, a list that belongs to no role."""
    lists = _lists()[name]
    return frozenset(plain(lists if isinstance(lists, str) else lists.get(str(key), "")).split())


def plain(text: str) -> str:
    """In lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def role_in_header(*headers: str) -> Role | None:
    """The role of the longest listed word in them. `none` if they are about someone or something else."""
    phrases = {phrase for header in headers for phrase in _phrases(header)}
    found = [(len(word), role) for role in ROLES for word in phrases & listed_words(role, "words")]
    role = max(found, key=lambda each: each[0])[1] if found else None
    if phrases & listed_words("others"):  # a second surname is the mother's, and her address is the child's
        return role if role in ("surname", "place") and "birth" not in phrases else "none"
    vague = (role for role in ROLES if role != "full_name" and any(is_vague(header, role) for header in headers))
    return role or next(vague, None)


def is_about_another(header: str) -> bool:
    """Whether it describes somebody else, or the person as they once were."""
    return bool(_phrases(header) & listed_words("others"))


def is_vague(header: str, role: Role) -> bool:
    """Whether the header is, but for fillers, a word that means this role only when it stands alone."""
    return "".join(word for word in header_words(header) if word not in listed_words("fillers")) in listed_words(
        role, "alone"
    )


@cache
def _lists() -> dict[str, str | dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("roles.toml").read_text("utf-8")) | {"none": {}}


def header_words(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.findall(r"[^\W\d_]+", plain(spaced))


def _phrases(header: str) -> set[str]:
    """Every run of its words, without spaces."""
    words = header_words(header)
    return {"".join(words[start:end]) for end in range(1, len(words) + 1) for start in range(end)}

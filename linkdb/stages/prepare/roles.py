"""What each field says about a person, going by its header and then by its values."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache
from importlib.resources import files

from linkdb.model.model import Field
from linkdb.model.spec import ROLES, Role
from linkdb.stages.prepare.fields import Profile

LEAST_SPREAD = 10
"""In years, as a standard deviation. Births spread over decades, and events seldom do."""
FAMILIAR = 0.15
"""This share of a field's commonest values must be well-known names for it to hold names."""
LETTERS = str.maketrans({"ł": "l", "đ": "d", "ð": "d", "ø": "o", "æ": "ae", "þ": "th"})
SEVERAL_WORDS, LIST_OF_NAMES = re.compile(r"\S+ "), re.compile(r"(\S+ ){7}|.*([&;]| and |,.*,)")
PHONE = re.compile(r"(\+|\(?0)[-\d(). ]{9,}$")
ADDRESS = re.compile(r"(?i)\d+\w?,? \D{4}|\D{6,} \d+\w?$|([a-z]{1,2}\d[a-z\d]? ?\d|\d{4} ?)[a-z]{2}$|([a-z] ?\d ?){3}$")
"""A house and a street, either way round, or a postcode that has letters."""


def infer_roles(fields: Sequence[Field], profiles: Sequence[Profile], given: Sequence[Role | None]) -> list[Role]:
    """Each field's role. One that is `given` stands."""
    roles = {i: role for i, field in enumerate(fields) if (role := given[i] or _by_header(field, profiles[i]))}
    for guess in (_by_values, _by_vague_header, _by_familiar_names):
        for i, (field, profile) in enumerate(zip(fields, profiles, strict=True)):
            if i not in roles and (role := guess(field, profile, set(roles.values()))):
                roles[i] = role
    spreads = {i: _birth_spread(fields[i], profiles[i]) for i in range(len(fields)) if i not in roles}
    if "birth_date" not in roles.values() and max(spreads.values(), default=0) >= LEAST_SPREAD:
        roles[max(spreads, key=spreads.__getitem__)] = "birth_date"
    return [roles.get(i, "none") for i in range(len(fields))]


@cache
def _words(role: str, key: str | None = None) -> frozenset[str]:
    lists = _lists()[role]
    return frozenset(_plain(lists if isinstance(lists, str) else lists.get(str(key), "")).split())


@cache
def _lists() -> dict[str, str | dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("roles.toml").read_text("utf-8")) | {"none": {}}


def _plain(text: str) -> str:
    """In lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _header_words(header: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", _plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)))


def _is_only(header: str, role: Role) -> bool:
    """Whether the header is one of the role's vague words, but for fillers."""
    return "".join(word for word in _header_words(header) if word not in _words("fillers")) in _words(role, "alone")


def _by_header(field: Field, profile: Profile) -> Role | None:
    role = _named(field)
    return role if role is None or _suits(role, field, profile) else "none"


def _named(field: Field) -> Role | None:
    headers = field.name, field.left, field.right
    runs = {
        "".join(words[start:end])
        for words in map(_header_words, headers)
        for end in range(1, len(words) + 1)
        for start in range(end)
    }
    found = [(len(word), role) for role in ROLES for word in runs & _words(role, "words")]
    role = max(found, key=lambda each: each[0])[1] if found else None
    if runs & _words("others"):  # a second surname is the mother's, and her address is the child's
        return role if role in ("surname", "place") and "birth" not in runs else "none"
    vague = (role for role in ROLES if role != "full_name" and any(_is_only(header, role) for header in headers))
    return role or next(vague, None)


def _suits(role: Role, field: Field, profile: Profile) -> bool:
    """Whether the values can be what the header says."""
    match role:
        case "forename" | "surname" | "full_name":
            return field.kind in ("text", "category") and profile.form == "text" and not field.without
        case "birth_date":
            return field.kind in ("date", "number") or _share(profile, re.compile(r"\d")) > 0.5
        case "sex":
            return profile.u > 0.25
        case "personal_number":
            return profile.u < 0.1
    return True


def _by_values(field: Field, profile: Profile, _: Collection[Role]) -> Role | None:
    commonest = {_plain(value.text) for value in profile.commonest[:2]}
    if field.kind == "email" or _share(profile, PHONE) > 0.8:
        return "contact"
    if field.kind == "point" or _share(profile, ADDRESS) > 0.8:
        return "place"
    return "sex" if profile.u > 0.3 and len(commonest) == 2 and commonest <= _words("sex", "values") else None


def _by_vague_header(field: Field, profile: Profile, known: Collection[Role]) -> Role | None:
    """A column called `name` is a person's only if its values or the other fields say so. Firms have names too."""
    if not _is_only(field.name, "full_name"):
        return None
    if not _suits("full_name", field, profile) or "full_name" in known:
        return "none"
    if "surname" in known or "forename" in known:
        return "forename" if "surname" in known else "surname"
    is_person = {"birth_date", "age", "sex"} & set(known) or _familiar(profile, "forename") >= FAMILIAR
    return "full_name" if is_person else "none"


def _by_familiar_names(field: Field, profile: Profile, known: Collection[Role]) -> Role | None:
    """Once the person has a name, a further one may be a relative's."""
    if field.kind != "text" or field.without or "full_name" in known:
        return None
    forenames, surnames = _familiar(profile, "forename"), _familiar(profile, "surname")
    if _share(profile, SEVERAL_WORDS) > 0.5:
        is_one_name = forenames >= FAMILIAR and _share(profile, LIST_OF_NAMES) < 0.1
        return "full_name" if is_one_name and "forename" not in known else None
    role: Role = "forename" if forenames > surnames else "surname"
    return role if max(forenames, surnames) >= FAMILIAR and role not in known else None


def _familiar(profile: Profile, role: Role) -> float:
    """The share of the commonest values that hold a well-known name."""
    known = [bool(set(_plain(value.text).split()) & _words(role, "values")) for value in profile.commonest]
    return sum(known) / max(len(known), 1)


def _share(profile: Profile, pattern: re.Pattern[str]) -> float:
    """The share of the commonest values that start with the pattern."""
    return sum(bool(pattern.match(value.written)) for value in profile.commonest) / max(len(profile.commonest), 1)


def _birth_spread(field: Field, profile: Profile) -> float:
    """In years, if the values are dates or years."""
    return profile.spread / 365 if field.kind == "date" else profile.spread if profile.is_year else 0

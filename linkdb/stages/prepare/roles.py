"""What each field says about a person, going by its header and then by its values."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import islice, product

from linkdb.engines import Engine
from linkdb.model.model import Field
from linkdb.model.spec import IDENTIFYING, Role, Spec
from linkdb.stages.prepare.profile import Profile
from linkdb.stages.prepare.role_words import is_vague, listed_words, plain, role_in_header
from linkdb.stages.prepare.tables import PreparedTables

MIN_BIRTH_SPREAD = 10
"""In years, as a standard deviation. Births spread over decades, and events seldom do."""
MIN_FAMILIAR_SHARE = 0.15
"""Of a field's commonest values, for it to hold names. The lists are short, so most real names are not in them."""
MIN_PATTERN_SHARE = 0.8
"""Of a field's commonest values, for it to hold phone numbers or addresses. The rest may be placeholders."""

MAX_TITLE_MISSING = 0.2
"""A text that more records lack is a remark, and does not name them."""

MAX_FORENAME_AGREEMENT = 0.05
"""Words on which more pairs agree are categories, such as titles, which can also give the sex."""
MIN_BEARERS = 8
"""Fewer people of one name are too often all of one sex by chance."""
MIN_COMMON_NAME_SHARE = 0.2
"""Names with so many bearers must cover this share of the records, to speak for the column."""
MIN_SEX_PREDICTED = 0.93
"""Forenames give the sex of nearly everyone. The rest have names of either sex, or slips."""

# For speed.
MAX_FORENAME_TRIES = 20

SEVERAL_WORDS = re.compile(r"\S+ ")
LIST_OF_NAMES = re.compile(r"(\S+ ){7}|.*([&;]| and |,.*,)")
PHONE = re.compile(r"(\+|\(?0)[-\d(). ]{9,}$")
ADDRESS = re.compile(r"(?i)\d+\w?,? \D{4}|\D{6,} \d+\w?$|([a-z]{1,2}\d[a-z\d]? ?\d|\d{4} ?)[a-z]{2}$|([a-z] ?\d ?){3}$")
"""A house and a street, either way round, or a postcode that has letters."""


def find_roles(engine: Engine, data: PreparedTables, spec: Spec) -> list[Role]:
    """Each field's role. One that the spec gives stands."""
    given = [spec.field(field.name).role for field in data.fields]
    roles = _guess_roles(data.fields, data.profiles, given)
    if not {"forename", "full_name", "title"} & set(roles):
        unknown = [i for i in data.by_values if roles[i] == "none" and not given[i]]
        sexes = [i for i, role in enumerate(roles) if role == "sex"]
        if found := _forename_and_sex(engine, data, unknown, sexes):
            forename, sex = found
            roles[forename], roles[sex] = "forename", "sex"
    if spec.personal is None:
        return roles
    return [given[i] or _as_listed(field, roles[i], spec.personal) for i, field in enumerate(data.fields)]


def _guess_roles(fields: Sequence[Field], profiles: Sequence[Profile], given: Sequence[Role | None]) -> list[Role]:
    """The surest signs come first, since the weaker depend on the roles that are known."""
    roles = {i: role for i, field in enumerate(fields) if (role := given[i] or _by_header(field, profiles[i]))}
    for guess in (_by_values, _by_vague_header, _by_familiar_names):
        for i, (field, profile) in enumerate(zip(fields, profiles, strict=True)):
            if i not in roles and (role := guess(field, profile, set(roles.values()))):
                roles[i] = role
    if (title := _title(fields, profiles, roles, given)) is not None:
        roles[title] = "title"
    # Books and products have years that spread as widely as births do.
    unknown = (
        i
        for i, field in enumerate(fields)
        if i not in roles and (field.kind == "date" or "title" not in roles.values())
    )
    spreads = {i: _birth_spread(fields[i], profiles[i]) for i in unknown}
    if "birth_date" not in roles.values() and max(spreads.values(), default=0) >= MIN_BIRTH_SPREAD:
        roles[max(spreads, key=lambda i: spreads[i])] = "birth_date"
    return [roles.get(i, "none") for i in range(len(fields))]


def _title(
    fields: Sequence[Field], profiles: Sequence[Profile], roles: Mapping[int, Role], given: Sequence[Role | None]
) -> int | None:
    """Where nothing describes a person, the free text that says most about which thing a record is.

    That is a name rather than a description, and either rather than an address.
    """
    if {"title", "surname", "sex", *IDENTIFYING} & set(roles.values()):
        return None
    texts = [
        i
        for i, field in enumerate(fields)
        if profiles[i].is_free_text(field.kind) and roles.get(i, "none") in ("none", "place") and not given[i]
    ]

    def rank(i: int) -> tuple[bool, bool, bool, int, str]:
        profile = profiles[i]
        is_filled = max(profile.left_missing, profile.right_missing) < MAX_TITLE_MISSING
        return is_filled, roles.get(i) != "place", not profile.is_long, profile.distinct, fields[i].name

    best = max(texts, key=rank, default=None)
    return best if best is not None and rank(best)[0] else None


def _forename_and_sex(
    engine: Engine, data: PreparedTables, unknown: Sequence[int], sexes: Sequence[int]
) -> tuple[int, int] | None:
    """In any language, a forename is a word that tells which half of the people a person is in."""
    halves = sexes or [j for j in unknown if abs(data.profiles[j].u - 0.5) < 0.05]
    words = [i for i in unknown if data.fields[i].kind == "text" and data.profiles[i].u < MAX_FORENAME_AGREEMENT]
    for i, j in islice(product(words, halves), MAX_FORENAME_TRIES):
        records, predicted = engine.rows("stages/prepare/predicted", data=data, i=i, j=j, least=MIN_BEARERS)[0]
        if records >= MIN_COMMON_NAME_SHARE * data.left.rows and predicted >= MIN_SEX_PREDICTED:
            return i, j
    return None


def _as_listed(field: Field, role: Role, personal: Collection[str]) -> Role:
    """A field has a role that tells housemates apart only if the spec says that it does."""
    if field.name not in personal:
        return "none" if role in IDENTIFYING else role
    by_kind: dict[str, Role] = {"text": "forename", "date": "birth_date"}
    return by_kind.get(field.kind, "personal_number") if role == "none" else role


def _by_header(field: Field, profile: Profile) -> Role | None:
    role = role_in_header(field.name, field.left, field.right)
    return role if role is None or _suits(role, field, profile) else "none"


def _suits(role: Role, field: Field, profile: Profile) -> bool:
    """Whether the values can be what the header says."""
    match role:
        case "forename" | "surname" | "full_name":
            return field.kind in ("text", "category") and profile.form == "text" and not field.without
        case "birth_date":
            return field.kind in ("date", "number") or _share(profile, re.compile(r"\d")) > 0.5
        case "sex":  # four values at most, in effect
            return profile.u > 0.25
        case "personal_number":  # over ten
            return profile.u < 0.1
        case "title":
            return profile.is_free_text(field.kind)
    return True


def _by_values(field: Field, profile: Profile, _: Collection[Role]) -> Role | None:
    commonest = {plain(value.text) for value in profile.commonest[:2]}
    if field.kind == "email" or _share(profile, PHONE) > MIN_PATTERN_SHARE:
        return "contact"
    if field.kind == "point" or _share(profile, ADDRESS) > MIN_PATTERN_SHARE:
        return "place"
    is_sex = profile.u > 0.3 and len(commonest) == 2 and commonest <= listed_words("sex", "values")
    return "sex" if is_sex else None


def _by_vague_header(field: Field, profile: Profile, known: Collection[Role]) -> Role | None:
    """A column called `name` is a person's only if its values or the other fields say so. Firms have names too."""
    if not is_vague(field.name, "full_name"):
        return None
    if not _suits("full_name", field, profile) or "full_name" in known:
        return "none"
    if "surname" in known or "forename" in known:
        return "forename" if "surname" in known else "surname"
    is_person = {"birth_date", "age", "sex"} & set(known) or _familiar(profile, "forename") >= MIN_FAMILIAR_SHARE
    return "full_name" if is_person else "none"


def _by_familiar_names(field: Field, profile: Profile, known: Collection[Role]) -> Role | None:
    """Once the person has a name, a further one may be a relative's."""
    if field.kind != "text" or field.without or "full_name" in known or "title" in known:
        return None
    forenames, surnames = _familiar(profile, "forename"), _familiar(profile, "surname")
    if _share(profile, SEVERAL_WORDS) > 0.5:
        is_one_name = forenames >= MIN_FAMILIAR_SHARE and _share(profile, LIST_OF_NAMES) < 0.1
        return "full_name" if is_one_name and "forename" not in known else None
    role: Role = "forename" if forenames > surnames else "surname"
    return role if max(forenames, surnames) >= MIN_FAMILIAR_SHARE and role not in known else None


def _familiar(profile: Profile, role: Role) -> float:
    """The share of the commonest values that hold a well-known name."""
    known = [bool(set(plain(value.text).split()) & listed_words(role, "values")) for value in profile.commonest]
    return sum(known) / max(len(known), 1)


def _share(profile: Profile, pattern: re.Pattern[str]) -> float:
    """The share of the commonest values that start with the pattern."""
    return sum(bool(pattern.match(value.written)) for value in profile.commonest) / max(len(profile.commonest), 1)


def _birth_spread(field: Field, profile: Profile) -> float:
    """In years, if the values are dates or years."""
    if field.kind == "date":
        return profile.spread / 365
    return profile.spread if profile.is_year else 0

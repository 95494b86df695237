"""What the run's tables and columns mean, as the comments that a SQL client shows."""

from collections.abc import Iterator, Sequence

from linkdb.engines.templates import literal, name

TABLES = {
    "linkdb_run": "One row: what made the run.",
    "left_rows": "One row for each left record.",
    "right_rows": "One row for each right record.",
    "links": "One row for each link.",
    "clusters": "One row for each record that was deduplicated, or is in a table that repeats people.",
    "linked": "One row for each link, with both records.",
    "candidates": "One row for each pair that the search kept.",
    "unlinked": "One row for each left record without a link.",
    "decisions": "One row for each pair that a reviewer decided.",
    "weights": "One row for each level of each field, in each context.",
    "people": "One row for each person, with the best of their values.",
    "changes": "One row for each thing that an update did to a person's id.",
    "linkdb_index": "One row for each record, as `find` and `update` read it.",
    "linkdb_left": "One row for each left record, as `why` reads it.",
    "linkdb_right": "One row for each right record, as `why` reads it.",
    "linkdb_profiles": "One row: how to read those.",
    "linkdb_index_state": "One row: how to read that.",
}
PAIR = {"left_id": "The left record.", "right_id": "The right record."}
SCORED = PAIR | {
    "weight": "The sum of the fields' log2(m/u), less the evidence for look-alikes, in bits.",
    "probability": "That these two are the same person, given their rivals.",
}
LINK = SCORED | {
    "pass": "The pass that made the link, or 0 for a decision or a rule.",
    "rank": "The rule that made the link.",
}
ROWS = {"linkdb_row": "The record's place in its input, from 1."}
COLUMNS = {
    "linkdb_run": {
        "format_version": "The layout of these tables.",
        "spec": "The choices that were made, as JSON.",
        "model": "What was learned, as JSON.",
        "summary": "The counts and expected errors, as JSON.",
        "plans": "The joins that each pass's search chose, as JSON.",
    },
    "left_rows": ROWS,
    "right_rows": ROWS,
    "links": LINK,
    "linked": SCORED | {"pass": LINK["pass"]},
    "clusters": {
        "id": "The record.",
        "cluster": "Its person, known at first by their first id.",
        "source": "The input that it is in.",
        "side": "The table that it is in.",
    },
    "candidates": SCORED
    | {"pass": "The last pass that scored the pair, or null outside every block.", "linked": "Whether it is a link."},
    "unlinked": {
        "left_id": PAIR["left_id"],
        "reason": "Why it has no link.",
        "candidates": "How many pairs of it the search kept.",
        "best_weight": "The highest weight among them, in bits.",
        "best_probability": "The highest probability among them.",
    },
    "people": {"cluster": "The person.", "linkdb_records": "How many records they have."},
    "changes": {
        "batch": "The update, from 1.",
        "changed_at": "When it ran, in UTC.",
        "change": "new, merged, split or removed.",
        "cluster": "The person.",
        "other": "The person that they were merged into, or that was split from them.",
    },
    "decisions": PAIR | {"decision": "match or non-match."},
    "weights": {
        "field": "The field that is compared.",
        "level": "How near the two values are.",
        "given": "The pairs that this row is for, or null for all others.",
        "value": "The left value that this row is for, or null for all others.",
        "m": "The chance of this level among matches.",
        "u": "The chance of this level among other pairs, for an average left record.",
        "weight": "log2(m/u), in bits.",
    },
}
OF_A_FIELD = {"level": "How near the pair's values of {} are.", "weight": "What {} adds to the weight, in bits."}


def mark(width: int) -> str:
    """How a table's comment ends. A table that has gained or lost a column no longer fits it."""
    return f"Made by linkdb, with {width} columns."


def comments(schema: str, table: str, columns: Sequence[str]) -> Iterator[str]:
    """The statements that describe a table."""
    if table not in TABLES:
        return
    yield f"comment on table {schema}.{table} is {literal(f'{TABLES[table]} {mark(len(columns))}')}"
    for column in columns:
        meaning = COLUMNS.get(table, {}).get(column)
        if not meaning and table == "candidates":
            field, _, part = column.rpartition("_")
            meaning = OF_A_FIELD[part].format(field)
        if meaning:
            yield f"comment on column {schema}.{table}.{name(column)} is {literal(meaning)}"

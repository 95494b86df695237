"""What a macro needs to weigh a pair in plain SQL."""

from collections.abc import Sequence
from typing import Any

import msgspec

from linkdb.engines import Table
from linkdb.model.model import Model
from linkdb.runs.index.newcomers import for_any_values
from linkdb.runs.index.stored import Index, without_values
from linkdb.runs.results import Results
from linkdb.stages.prepare import Profile
from linkdb.stages.score.counts import text_fields
from linkdb.stages.score.levels import Binder
from linkdb.stages.score.weights import class_terms, comparisons
from linkdb.stages.score.words import reads_words
from linkdb.stages.words.spelling import accents, nickname_text


def plain_weighing(model: Model, stored: Sequence[Profile]) -> dict[str, Any]:
    """For the macro `weighed_plainly`. No pair passes a level that the user wrote in SQL."""
    profiles = tuple(map(for_any_values, stored))
    levels = [level for field in model.fields for level in field.similarities]
    own_levels = {level.condition: "false" for level in levels if level.condition}
    return {
        "data": {"profiles": profiles},
        "texts": text_fields(model, profiles),
        "respelled": [i for i, field in enumerate(model.fields) if reads_words(field)],
        "accents": accents(),
        "nicknames": nickname_text() if any(level.kind.name == "nickname" for level in levels) else None,
        "scorer": {
            "comparisons": comparisons(Binder(model, profiles, own_levels, Table("nicknames", int))),
            "lookalikes": class_terms(model),
            "neighbours": {i: f"words{i}" for i, field in enumerate(model.fields) if field.word_levels},
        },
    }


def any_pair(run: Results) -> dict[str, Any]:
    """For the macro `why`, whose tables the run then has."""
    if run.summary.command == "dedupe":
        return plain_weighing(run.model, Index.of(run, "`why`").state.profiles)
    engine = run.engine
    if not engine.is_published("linkdb_profiles"):
        scorer = run.scorer()
        for side, records in {"left": scorer.left, "right": scorer.right}.items():
            ids = scorer.data.ids_of(side)
            engine.publish(f"linkdb_{side}", engine.view("runs/index/with_ids", side=side, records=records, ids=ids))
        text = msgspec.json.encode(without_values(scorer.data.profiles)).decode()
        engine.publish("linkdb_profiles", engine.table("runs/index/state", state=text))
    ((text,),) = engine.execute("select state from linkdb_profiles")
    return plain_weighing(run.model, msgspec.json.decode(text, type=tuple[Profile, ...]))

"""Every run checks its model, and says first of all if the model failed."""

import pytest
from carry_over import World, trial
from msgspec.structs import replace
from situations import headed

from linkdb.model.model import Context

FIELDS = ("forename", "surname", "born", "address")


def linked(world):
    return world.overlapping(world.people(700, sizes=[1]), 100, world.written, world.written)


def repeated(world):
    return world.repeated(world.people(500, sizes=[1]), 0.2, world.written)


@pytest.fixture(scope="module", params=[linked, repeated])
def sound(request):
    tables = headed(request.param(World(1)), *FIELDS)
    return tables, trial(tables)[0]


def with_m(model, **agreeing):
    """The model with no near levels or look-alikes, where each field agrees among this share of the matches."""
    fields = (
        replace(field, bands=(), alike=(), parents=(), contexts=(Context((m, 1 - m), (1.0,)),))
        for field in model.fields
        for m in [agreeing[field.name]]
    )
    return replace(model, fields=tuple(fields), lookalikes=())


def assert_warned(run, words):
    text = str(run.summary)
    assert run.summary.doubted and text.startswith("Warning") and text.count("Do not rely on these links") == 1
    assert words in run.summary.notes[0] and "failed its own check" in run.report()


def test_the_check_is_silent_on_a_sound_fit_and_on_its_saved_model(sound):
    tables, fitted = sound
    for run in (fitted, trial(tables, model=fitted.model)[0]):
        assert not run.summary.doubted and "Warning" not in str(run.summary) and "check" not in str(run.summary)


def test_the_check_is_silent_where_the_tables_have_nobody_in_common():
    world = World(2)
    run, counts = trial(headed(world.overlapping(world.people(600, sizes=[1]), 0, dict, dict), *FIELDS))
    assert not run.summary.doubted and counts["false"] == 0 and "0.0 missed" not in str(run.summary)


def test_a_model_that_rejects_true_pairs_is_doubted(sound):
    tables, fitted = sound
    # One record in three has a new address, and the model holds that nobody ever moves.
    tables = [t.assign(address=t["address"].mask(t.index % 3 == 0, t["id"] + " New Road")) for t in tables]
    run, counts = trial(tables, model=with_m(fitted.model, **dict.fromkeys(FIELDS, 0.9) | {"address": 1 - 1e-15}))
    assert run.summary.links and counts["missed"] >= 0.4 * counts["true"], counts
    assert_warned(run, "are not linked")
    assert 0.3 * counts["missed"] <= run.summary.expected_missed <= counts["missed"]  # the check is a lower bound


def test_a_model_that_accepts_pairs_on_one_field_is_doubted(sound):
    tables, fitted = sound
    # Strangers are put at one address, two by two, and the model trusts nothing else.
    tables = [t.assign(address=[f"{n * len(tables) // 2} High Street" for n in range(len(t))]) for t in tables]
    spoiled = with_m(fitted.model, **dict.fromkeys(FIELDS, 0.01) | {"address": 0.999})
    run, counts = trial(tables, model=replace(spoiled, match_rate=0.9))
    assert counts["false"] >= 100, counts
    assert_warned(run, "rest on one field")
    assert run.summary.expected_false == pytest.approx(counts["false"], rel=0.35)


def test_households_linked_to_their_own_copy_raise_no_doubt():
    world = World(1)
    tables = headed(world.overlapping(world.people(800), 800, dict, dict), "forename", "surname", "sex", "address")
    run, errors = trial(tables)
    assert not run.summary.doubted and errors["false"] <= 4 and run.summary.expected_false < 10


@pytest.mark.parametrize(
    "spec, is_kept",
    [({}, False), ({"personal": ["forename", "line"]}, True), ({"passes": [{"block": "l.line <> r.line"}]}, True)],
)
def test_an_idle_field_is_kept_only_if_the_spec_relies_on_it(spec, is_kept):
    tables = [table.assign(line=[n % 7 for n in range(len(table))]) for table in headed(linked(World(1)), *FIELDS)]
    run, _ = trial(tables, spec=spec)
    assert ("line" in run.summary.fields) == is_kept

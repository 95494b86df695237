import math

import duckdb
import pytest

from linkdb import synth
from linkdb.errors import InputError

# m, the share missing in a, and the share missing in b
BLAKE_TABLE_1 = {
    "lsoa": (0.953, 0.0013, 0.0069),
    "trust": (0.999, 0, 0),
    "surgery_date": (0.858, 0, 0),
    "surgeon": (0.672, 0.0038, 0.0032),
    "age": (0.973, 0, 0.0032),
    "sex": (0.997, 0.0004, 0.0001),
    "procedure": (0.893, 0, 0),
    "site": (0.939, 0, 0),
    "approach": (0.858, 0.0128, 0),
    "emergency": (0.741, 0.0115, 0.0013),
    "metastases": (0.628, 0.253, 0),
}
# m as a share of all true pairs, and the share missing in a
CENSUS = {"bday": (0.91, 0.08), "byear": (0.95, 0), "sex": (0.999, 0), "eye": (0.80, 0.10), "cob": (0.975, 0.02)}


def load(kind, folder, **options):
    """The files as tables, and `pairs`, whose columns a and b hold the two records of each true pair."""
    db = duckdb.connect()
    for path in synth(kind, folder, **{"format": "parquet"} | options):
        db.execute(f"create table {path.stem} as from '{path}'")
    db.execute("create table pairs as select a, b from truth join a on a.id = a_id join b on b.id = b_id")
    return db


def value(db, query):
    return db.sql(query).fetchall()[0][0]


def share(db, condition, rows="pairs"):
    return value(db, f"select avg(({condition})::int) from {rows}")


def assert_rate(db, condition, rate, rows="pairs"):
    count = value(db, f"select count({condition}) from {rows}")
    assert share(db, condition, rows) == pytest.approx(rate, abs=4 * math.sqrt(rate * (1 - rate) / count))


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return load("cohort", tmp_path_factory.mktemp("cohort"))


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    return load("census", tmp_path_factory.mktemp("census"), scale=0.2)


@pytest.mark.parametrize(("kind", "format"), [("cohort", "csv"), ("census", "parquet")])
def test_the_seed_decides_the_bytes(tmp_path, kind, format):
    first, again, other = (
        contents(synth(kind, tmp_path / folder, scale=0.02, seed=seed, format=format))
        for folder, seed in [("first", 1), ("again", 1), ("other", 2)]
    )
    assert first == again
    assert all(first[name] != other[name] for name in first)


@pytest.mark.parametrize(("kind", "sizes"), [("cohort", [10_566, 69_759, 8_928]), ("census", [10_000, 80_000, 10_000])])
def test_sizes_and_one_to_one_truth(request, kind, sizes):
    db = request.getfixturevalue(kind)
    assert [value(db, f"select count(*) from {table}") for table in ("a", "b", "pairs")] == sizes
    assert value(db, "select least(count(distinct a_id), count(distinct b_id)) from truth") == sizes[2]


@pytest.mark.parametrize("kind", ["cohort", "census"])
def test_ids_and_row_order_say_nothing(request, kind):
    db = request.getfixturevalue(kind)
    assert value(db, "select count(*) from a join b using (id)") == 0
    rows = "truth join a on a.id = a_id join b on b.id = b_id"
    assert abs(value(db, f"select corr(a.rowid, b.rowid) from {rows}")) < 0.05
    assert abs(value(db, "select corr(a_id, b_id) from truth")) < 0.05
    for side in "ab":
        assert_rate(db, f"{side}.rowid < (select count(*) / 2 from {side})", 0.5, rows)


@pytest.mark.parametrize("field", BLAKE_TABLE_1)
def test_cohort_follows_table_1(cohort, field):
    m, missing_a, missing_b = BLAKE_TABLE_1[field]
    assert_rate(cohort, f"a.{field} = b.{field}", m)
    assert_rate(cohort, f"{field} is null", missing_a, "a")
    assert_rate(cohort, f"{field} is null", missing_b, "b")


@pytest.mark.parametrize("field", CENSUS)
def test_census_follows_its_rates(census, field):
    m, missing = CENSUS[field]
    assert_rate(census, f"a.{field} is not distinct from b.{field}", m)
    assert_rate(census, f"{field} is null", missing, "a")


def test_census_blocks_lie_in_areas(census):
    assert share(census, "mb // 100 = sa1", "(from a union all from b)") == 1
    assert_rate(census, "a.sa1 != b.sa1", 0.01)
    assert_rate(census, "a.mb = b.mb", 0.97, "pairs where a.sa1 = b.sa1")


@pytest.mark.parametrize(("inner", "outer"), [("surgeon", "trust"), ("trust", "alliance")])
def test_providers_are_nested(cohort, inner, outer):
    both = f"(from a union all by name from b) where {inner} is not null"
    assert value(cohort, f"select max(n) from (select count(distinct {outer}) n from {both} group by {inner})") == 1


def test_neighbours_mostly_share_a_trust(cohort):
    assert 0.5 < share(cohort, "x.trust = y.trust", "b x join b y on x.lsoa = y.lsoa and x.id < y.id") < 0.8


def test_geography_grows_with_scale(cohort, tmp_path):
    counts = "select [count(distinct alliance), count(distinct trust), count(distinct surgeon), count(distinct lsoa)]"
    full, fifth = (value(db, f"{counts} from b") for db in (cohort, load("cohort", tmp_path, scale=0.2)))
    assert full == pytest.approx([20, 145, 3_149, 27_582], rel=0.06)
    assert [5 * count for count in fifth] == pytest.approx(full, rel=0.06)


def test_errors_come_together(cohort):
    far = "pairs where abs(a.surgery_date - b.surgery_date) > 30"
    assert share(cohort, "a.surgeon != b.surgeon and a.procedure != b.procedure", far) == 1
    assert share(cohort, "a.surgeon != b.surgeon", "pairs where a.trust != b.trust") == 1


@pytest.mark.parametrize(("field", "near"), [("surgery_date", 3), ("age", 1)])
def test_most_errors_are_near_misses(cohort, field, near):
    assert share(cohort, f"abs(a.{field} - b.{field}) <= {near}", f"pairs where a.{field} != b.{field}") > 0.5


@pytest.mark.parametrize("group", ["b.age < 70", "b.emergency = 'yes'"])
def test_younger_and_emergency_patients_have_more_errors(cohort, group):
    error = "a.surgeon != b.surgeon"
    assert 1.05 < share(cohort, error, f"pairs where {group}") / share(cohort, error, f"pairs where not {group}") < 1.5


def test_outcomes_have_the_papers_rates_and_follow_the_audits_covariates(cohort):
    assert_rate(cohort, "b.death_90d = 1", 0.124)
    assert_rate(cohort, "b.death_2y = 1", 0.396)
    assert value(cohort, "select avg(b.length_of_stay) from pairs") == pytest.approx(15.4, abs=0.6)
    assert share(cohort, "(survival_days <= 90) = death_90d and (death_2y or survival_days = 730)", "b") == 1
    for covariate, outcome in [("stage", "death_2y"), ("asa", "death_90d"), ("asa", "length_of_stay")]:
        assert value(cohort, f"select corr(a.{covariate}, b.{outcome}) from pairs") > 0.1


def test_identifiers_are_only_in_their_own_files(cohort):
    a, b = (set(cohort.table(side).columns) for side in "ab")
    assert a & b == {"id", "alliance", *BLAKE_TABLE_1}
    assert not {"nhs_number", "birth_date", "postcode"} & (a | b)
    for side in "ab":
        assert share(cohort, "x.id is not distinct from y.id", f"{side} x positional join {side}_identifiers y") == 1


def test_every_deterministic_rank_occurs_and_they_find_98_percent(cohort):
    ranks = cohort.sql("""
        select
            case
                when nhs and born and same_sex then if(place, 1, 2)
                when nhs and partly_born and same_sex then if(place, 3, 4)
                when nhs then if(place, 5, 8)
                when nhs is null and born and same_sex and place and not new_year then if(communal, 7, 6)
            end as rank,
            count(*)
        from (
            select
                x.nhs_number = y.nhs_number as nhs, x.sex = y.sex as same_sex, x.postcode = y.postcode as place,
                x.communal = 'yes' as communal, x.birth_date as p, y.birth_date as q,
                p = q as born, dayofyear(p) = 1 as new_year,
                (year(p) = year(q))::int + (month(p) = month(q))::int + (day(p) = day(q))::int = 2
                    or strftime(p, '%Y%m%d') = strftime(q, '%Y%d%m') as partly_born
            from truth join a_identifiers x on x.id = a_id join b_identifiers y on y.id = b_id
        )
        group by rank
    """).fetchall()
    assert set(dict(ranks)) == {None, *range(1, 9)}
    assert dict(ranks)[None] / 8_928 == pytest.approx(0.02, abs=0.006)


def test_noise_multiplies_the_error_rates(tmp_path):
    clean, noisy = (load("cohort", tmp_path / str(noise), scale=0.2, noise=noise) for noise in (0, 3))
    assert share(clean, " and ".join(f"a.{field} = b.{field}" for field in BLAKE_TABLE_1)) == 1
    assert_rate(noisy, "a.lsoa != b.lsoa", 3 * (1 - 0.953))


@pytest.mark.parametrize(("kind", "pairs"), [("cohort", 9), ("census", 50)])
def test_the_smallest_scale_bears_any_noise(tmp_path, kind, pairs):
    assert value(load(kind, tmp_path, scale=0.001, noise=1000, format="csv"), "select count(*) from pairs") == pairs


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("kind", "planets"),
        ("format", "xlsx"),
        *(("scale", bad) for bad in (0, -1, math.nan, math.inf, "1")),
        *(("noise", bad) for bad in (-0.1, math.nan, math.inf)),
        *(("seed", bad) for bad in (-1, 1.5)),
    ],
)
def test_a_bad_argument_is_named_and_writes_nothing(tmp_path, name, bad):
    with pytest.raises(InputError, match=f"^{name}: "):
        synth(**{"kind": "cohort", "folder": tmp_path / "new", name: bad})
    assert not list(tmp_path.iterdir())


def test_a_file_with_other_contents_is_kept(tmp_path):
    (tmp_path / "b.csv").write_text("mine")
    with pytest.raises(InputError, match=r"b\.csv: exists already"):
        synth("census", tmp_path, scale=0.001)
    assert contents(tmp_path.iterdir()) == {"b.csv": b"mine"}


def test_the_same_call_may_run_twice(tmp_path):
    folder = tmp_path / "Ada's [data]"
    first = contents(synth("census", folder, scale=0.001))
    (folder / "truth.csv").unlink()
    assert contents(synth("census", str(folder), scale=0.001)) == first == contents(folder.iterdir())


def test_a_folder_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write there"):
        synth("census", tmp_path / "file" / "data", scale=0.001)

"""A script for Spark cannot call DuckDB, so it refuses the calls that Spark would read otherwise."""

import pytest

import linkdb


def script(files, sql):
    spec = {"fields": {"code": {}, "part": {"left": sql, "right": sql}}}
    return linkdb.sql(linkdb.link(*files, spec=spec), left="a", right="b", dialect="spark")


@pytest.mark.parametrize(
    "sql",
    [
        "regexp_extract(area, '[[:digit:]]+')",
        "regexp_matches(area, 'e1', 'i')",
        "substring(area, 0, 4)",
        "left(area, -1)",
        "split_part(area, '', 2)",
        "(dob - date '1900-01-01')",
    ],
)
def test_a_call_that_spark_reads_otherwise_is_refused_by_name(files, sql):
    with pytest.raises(linkdb.InputError, match="field part: plain Spark SQL cannot compute"):
        script(files, sql)


def test_the_common_forms_are_translated(files):
    sql = "concat(left(area, 2), substring(area, -2, 1), split_part(area, '1', 1), regexp_replace(area, 'E', '', 'g'))"
    assert "split_part(" in script(files, sql)

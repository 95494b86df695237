"""One row for each link. dbt skips this model if the linkage fails its test, so the last good table stays."""

import shutil

import linkdb


def model(dbt, session):
    dbt.ref("linkage_faults")
    links = linkdb.open_run("latest.duckdb").links.df()
    shutil.copy("latest.duckdb", "published.duckdb")
    return links

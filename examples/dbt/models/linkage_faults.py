"""Link the two tables, and give one row for each reason not to publish the links."""

from pathlib import Path

import pandas as pd

import linkdb

MOST_FDR = 0.02


def model(dbt, session):
    run = linkdb.link(dbt.ref("audit"), dbt.ref("hospital"), progress=False)
    run.save("latest.duckdb")
    faults = [f"{run.summary.fdr:.1%} of the links are expected to be false."] if run.summary.fdr > MOST_FDR else []
    if Path("published.duckdb").exists():
        faults += [change.text for change in linkdb.compare("published.duckdb", run).changes]
    return pd.DataFrame({"fault": faults}, dtype="string")

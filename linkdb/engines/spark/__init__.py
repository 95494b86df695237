"""Spark as an engine. Of these modules, only `dialect` can be imported without pyspark."""

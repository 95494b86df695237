-- One row for each INT96 column of a Parquet file. Spark, Hive and Impala store an instant so, in UTC.
select distinct path_in_schema from parquet_metadata({{ path | literal }}) where type = 'INT96'

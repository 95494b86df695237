-- One row for each table of a schema, in PostgreSQL, that has linkdb's comment.
select relname::text from pg_class join pg_namespace on pg_namespace.oid = relnamespace
where nspname = {{ schema | literal }} and obj_description(pg_class.oid, 'pg_class') like '%Made by linkdb%'

-- One row: a digest of the records and their ids, whatever their order.
select left(md5(concat_ws(' '
    {% for side, names in columns.items() %}
    , (
        select bit_xor(cast('0x' || left(md5(concat_ws(chr(31), {{ names | map("name") | join(", ") }})), 15) as bigint))
        from {{ side }}_rows
    )
    {% endfor %}
)), 12)

-- One row: how the index is to be read, as JSON.
select {{ state | literal }} as state

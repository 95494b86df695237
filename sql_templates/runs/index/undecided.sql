-- One row for each candidate pair that takes part in merging. One that was decided is left to the decision.
select * from {{ candidates }} where pass > 0 or probability = 1 and weight >= {{ floor }}

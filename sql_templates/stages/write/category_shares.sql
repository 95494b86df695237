-- One row if a left record is in this category: its part of the weights of agreeing, and of differing.
select l0, agree_bits{{ i }}, differ_bits{{ i }} from {{ scorer.left }} where l{{ i }} = {{ code }} limit 1

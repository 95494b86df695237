-- One row if a left record is in this category: its part of the weights of agreeing, and of differing.
select l0, same{{ i }}, other{{ i }} from left_weights where l{{ i }} = {{ code }} limit 1

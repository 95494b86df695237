"""Weights for pairs, and probabilities from the weights."""

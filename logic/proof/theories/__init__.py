"""Axioms that hold in every text, as clauses over ground atoms."""

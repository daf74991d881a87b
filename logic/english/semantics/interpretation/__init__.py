"""Translates typed clauses into formulas. A construction without a rule raises `UnreadableError` with the reason."""

"""From typed clauses to formulas."""

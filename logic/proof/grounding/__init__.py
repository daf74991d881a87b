"""From first-order formulas to propositional clauses."""

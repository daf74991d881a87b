"""From tagged words to typed clauses."""

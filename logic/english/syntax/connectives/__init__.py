"""From the words of a sentence to a tree of cues and clauses."""

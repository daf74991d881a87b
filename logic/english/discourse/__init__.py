"""From sentences to statements: anaphora, force, exceptions and tense."""

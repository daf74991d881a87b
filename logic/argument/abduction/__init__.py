"""Missing premises by abduction.

formulas                     candidates from the reader's formulas, proved against the text as it was read
chaining                     the clauses that the text's conditionals lead to, and those that they need
noun_phrases                 the term that two clauses share
generalization               the rule that generalises over that term
search                       ranks the candidates and has the prover confirm them
"""

from logicqa.logic.argument.abduction.hypothesis import Hypothesis
from logicqa.logic.argument.abduction.search import find_missing_premises

__all__ = ["Hypothesis", "find_missing_premises"]

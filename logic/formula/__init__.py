"""First-order formulas, as read from English.

terms         Variable, Individual, Quantity
formulas      Atom; Proposition (one clause with its wording and span); Not, And, Or, Implies, Iff, Count, quantifiers
operations    traversal, negation, substitution and the normal form
polarity      subformulas with their polarity
"""

from logicqa.logic.formula.formulas import (
    AT_LEAST_AS,
    CARDINALITY,
    EQUALS,
    MORE,
    And,
    Atom,
    Count,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Proposition,
)
from logicqa.logic.formula.operations import (
    conjoin,
    get_free_variables,
    get_parts,
    negate,
    normalize,
    replace_parts,
    substitute,
    walk,
)
from logicqa.logic.formula.polarity import Occurrence, iter_individuals, iter_leaves, iter_occurrences
from logicqa.logic.formula.terms import (
    Individual,
    Quantity,
    Span,
    Term,
    Variable,
    Wording,
    can_bind,
    get_root_term,
    render_wording,
    substitute_term,
)

__all__ = [
    "AT_LEAST_AS",
    "CARDINALITY",
    "EQUALS",
    "MORE",
    "And",
    "Atom",
    "Count",
    "Exists",
    "ForAll",
    "Formula",
    "Iff",
    "Implies",
    "Individual",
    "Not",
    "Occurrence",
    "Or",
    "Proposition",
    "Quantity",
    "Span",
    "Term",
    "Variable",
    "Wording",
    "can_bind",
    "conjoin",
    "get_free_variables",
    "get_parts",
    "get_root_term",
    "iter_individuals",
    "iter_leaves",
    "iter_occurrences",
    "negate",
    "normalize",
    "render_wording",
    "replace_parts",
    "substitute",
    "substitute_term",
    "walk",
]

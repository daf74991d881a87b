"""Reads English into formulas. Each stage imports only the ones before it.

tokenization  a document -> the words of each sentence
syntax        words -> tags -> a tree of connectives -> typed clauses
semantics     a typed clause -> its formula
discourse     sentences -> statements: anaphora, force, exceptions and tense
"""

lazy from logicqa.logic.english.reader import read, read_claim, read_claims, read_claims_against, read_many, tag_texts
lazy from logicqa.logic.english.tokenization.segmentation import require_english

__all__ = ["read", "read_claim", "read_claims", "read_claims_against", "read_many", "require_english", "tag_texts"]

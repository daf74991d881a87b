"""Files and layout: a `Document` holds a text's blocks, its sentences, and what each asserts under which scope.

loading -> formats/ -> lines -> tree -> sentences, quotations, labels -> assertion -> document
"""

from logicqa.logic.document.document import Document, to_document
from logicqa.logic.document.loading import read_document
from logicqa.logic.document.source import IGNORED
from logicqa.logic.document.types import Block, BlockKind, Connective, Quote, Scope, ScopeKind, Sentence, Status, Style

__all__ = [
    "IGNORED",
    "Block",
    "BlockKind",
    "Connective",
    "Document",
    "Quote",
    "Scope",
    "ScopeKind",
    "Sentence",
    "Status",
    "Style",
    "read_document",
    "to_document",
]

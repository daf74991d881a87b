"""The rule language and the forward chaining that runs it."""

from logicqa.logic.rules.parser import RuleError, load_rules, parse_rules
from logicqa.logic.rules.syntax import RuleSet

__all__ = ["RuleError", "RuleSet", "load_rules", "parse_rules"]

"""The prover's resource limits. A result that reaches one lists it in `limits`."""

DEFAULT_TIMEOUT = 20.0  # CPU seconds
MAX_INSTANCES = 100_000
MAX_EAGER_INSTANCES = 24  # and one more for each premise; further instances wait for a model that needs them
MAX_HINT_INSTANCES = 100  # for `loose_verdict`, which no caller has asked for
MAX_TERM_DEPTH = 3
MAX_EQUALITIES = 8  # that rules derive, in substitutions; none in a long text
MAX_SHORT_TEXT = 60  # premises
MAX_CONFLICT_ITERATIONS = 2_000
MAX_MINIMIZED_CORE = 300
MAX_LINKED_PREMISES = 16
MAX_LINKED_CLAUSES = 64
MAX_ALIGNED_PAIRS = 16

GROUNDING_STOPPED = f"grounding stopped after {MAX_INSTANCES:,} instances of the text's rules"
DEPTH_STOPPED = f'chains of unnamed individuals ("a parent of a parent") were followed {MAX_TERM_DEPTH} deep'
CONFLICTS_STOPPED = f"the search for further conflicts stopped after {MAX_CONFLICT_ITERATIONS:,} tries"


def describe_timeout(timeout: float) -> str:
    return f"the search stopped at the timeout of {timeout:g} seconds"

from copy import deepcopy

import pytest
from pydantic import ValidationError

from logicqa.grammars import DIRECTORY, load_lexicon
from logicqa.grammars.schemas import validate_lexicon


@pytest.mark.parametrize("name", sorted(path.stem for path in DIRECTORY.glob("*.toml")))
def test_each_lexicon_loads_and_refuses_a_table_of_another_type(name):
    with pytest.raises(ValidationError, match="new_table"):
        validate_lexicon(name, load_lexicon(name) | {"new_table": {"word": None}})


def test_a_misspelled_key_in_a_scheme_rule_is_refused_with_its_path():
    tables = deepcopy(load_lexicon("schemes"))
    tables["authority"]["rules"][0]["unles"] = "never"
    with pytest.raises(ValidationError, match=r"authority\.rules\.0\.unles"):
        validate_lexicon("schemes", tables)

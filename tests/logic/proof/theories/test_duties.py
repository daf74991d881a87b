import pytest

from logicqa.logic import check

BAN = "Tenants must not sublet the flat. Ora is a tenant."
DUTY = "Tenants must pay a fee. Ora is a tenant."


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f"{BAN} Ora sublets the flat.", "entailed"),
        (f"{BAN} Ivo sublets the flat.", "unknown"),
        (f"{BAN} Ora does not sublet the flat.", "unknown"),
        (f"{DUTY} Ora does not pay a fee.", "entailed"),
        (DUTY, "unknown"),
    ],
)
def test_a_broken_duty_is_a_breach(text, verdict):
    assert check(text, "Ora breaks a rule.").verdict == verdict

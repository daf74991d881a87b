"""Takes the last speaker of a dialogue as the author whose argument is analysed."""

from dataclasses import replace

from logicqa.logic.document import Status
from logicqa.logic.reading import Force, Reading


def find_last_turn(reading: Reading) -> int:
    """The offset at which the last speaker's turn starts, or 0 if the text has a voice of its own."""
    sentences = reading.document.sentences
    statuses = {sentence.status for sentence in sentences}
    if Status.QUOTED not in statuses or Status.ASSERTED in statuses:
        return 0
    return max((sentence.span[1] for sentence in sentences[:-1] if sentence.status is Status.TITLE), default=1)


def assert_turn(reading: Reading, start: int) -> Reading:
    """The reading in which what is said from offset `start` on is asserted, except for the reports inside it."""
    embedded = {link.source for link in reading.links if link.relation == "ATTRIBUTION"}
    outermost_end, statements = 0, []
    for index, statement in enumerate(reading.statements):
        is_outermost = index not in embedded and statement.span[0] >= outermost_end
        outermost_end = max(outermost_end, statement.span[1])
        is_said = statement.force is Force.REPORTED and statement.span[1] > start and is_outermost
        statements.append(replace(statement, force=Force.ASSERTED) if is_said else statement)
    return replace(reading, statements=tuple(statements))

"""The errors that logicqa raises on purpose. Each message is fit to show to a user."""


class LogicQAError(Exception):
    """A failure that the input did not cause."""


class InputError(LogicQAError):
    """A wrong call or unusable input."""


class LimitError(InputError):
    """Input past a stated limit."""

"""The errors that the library raises on purpose."""


class GuardError(Exception):
    """Base class. The message names the cause and is fit to show to a user."""


class BadInputError(GuardError, ValueError):
    """The input is malformed or past a limit."""


class ModelMissingError(GuardError):
    """The learned reader is not installed, so no reply can be checked."""

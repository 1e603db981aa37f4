"""Failures that users can act on. Each message is one line that gives the cause and the remedy."""


class TacbatchError(Exception):
    """A failure that stops a command, with the exit code it gives."""

    exit_code = 1


class InputError(TacbatchError):
    """Bad usage, or a file that cannot be used."""

    exit_code = 2


class MissingDependencyError(TacbatchError):
    """A system library, program or device is absent."""

    exit_code = 3


class Declined(Exception):
    """A figure should get no sheet. The message is the reason, for a transcriber."""


class BrokenArt(Exception):
    """A figure's art cannot be read. That figure fails and the book goes on."""

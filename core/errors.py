"""The error that users see."""


class MatomeError(Exception):
    """A problem that the user can fix. Its message is one line that names the cause."""

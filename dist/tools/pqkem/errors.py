"""The one exception that the command shows without a traceback."""


class PqkemError(Exception):
    """Something that the user can put right; the message names the cause."""

"""What can go wrong with a library."""

from naql.core.errors import NaqlError


class LibraryError(NaqlError):
    """The library cannot be opened, read or written."""


class LibraryBusyError(LibraryError):
    """Another command is writing to the library."""


class DamagedShardError(LibraryError):
    """A shard's file is missing, or is not what was written. It can be made again from the catalogue."""


class SourceRemovedError(LibraryError):
    """A document left the library between being chosen and being read."""

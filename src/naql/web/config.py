"""How one running app is set up."""

import hashlib
import ipaddress
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from naql.core.errors import InputError
from naql.intake.limits import MEGABYTE

SHORTEST_SECRET = 12


@dataclass(frozen=True)
class Config:
    state: Path
    """Holds the jobs and their reports."""
    library: Path
    upload_megabytes: int
    host: str = "127.0.0.1"
    host_names: tuple[str, ...] = ()
    """Further names that the app answers to, such as that of a proxy in front of it."""
    secret: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.secret is None and (self.host_names or not is_loopback(self.host)):
            raise InputError(
                "other machines could reach the app, so it needs a secret: "
                f"set NAQL_SECRET to {SHORTEST_SECRET} characters or more"
            )
        if self.secret is not None and len(self.secret) < SHORTEST_SECRET:
            raise InputError(
                f"NAQL_SECRET is too easy to guess: give it {SHORTEST_SECRET} characters or more"
            )
        if self.upload_megabytes < 1:
            raise InputError("the upload limit must be at least 1 MB")

    @property
    def upload_bytes(self) -> int:
        return self.upload_megabytes * MEGABYTE


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def usual_state(library: Path | None) -> Path:
    """Each library has its own, so one course's checks never show up in another's app."""
    name = hashlib.sha256(bytes(library.resolve())).hexdigest()[:16] if library else "default"
    return user_data_path("naql", appauthor=False) / "web" / name

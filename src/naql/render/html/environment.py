"""The templates, and what they may call."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from markupsafe import Markup

from naql.render import wording

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {"wording": wording, "inline": inline, "digest": digest}
    templates.filters |= {"percent": wording.percent, "counted": wording.counted}
    return templates


@cache
def inline(*names: str) -> Markup:
    """Style sheets or scripts, to stand inside the page."""
    folder = files(__package__) / "templates"
    return Markup("\n".join((folder / name).read_text(encoding="utf-8") for name in names))


def digest(script: str) -> str:
    """The form in which a content security policy names the one script that may run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()

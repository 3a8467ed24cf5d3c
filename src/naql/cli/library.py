"""`naql library add|list|remove|verify|compact`."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from naql.cli.console import FAILED, FINISHED, NOT_ALL_READ, add_cluster_option, add_command, printable, say
from naql.core.errors import InputError

if TYPE_CHECKING:
    from naql.api.library import Library


def register(subparsers: Any) -> None:
    actions = add_command(
        subparsers,
        "library",
        "keep sources indexed, to check against all of them quickly",
        "naql library add theses.naql archive/",
        "naql check essay.docx --against theses.naql",
    ).add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(run: Any, name: str, summary: str, example: str = "") -> Any:
        parser = add_command(actions, name, summary, f"naql library {name} theses.naql {example}".rstrip())
        parser.add_argument("library", type=Path, metavar="LIBRARY", help="the library's folder")
        parser.set_defaults(run=run)
        return parser

    add = action(
        _add, "add", "add new files, replace changed ones and skip the rest", "archive/ --collection 2026"
    )
    add.add_argument(
        "paths", nargs="+", metavar="PATH", help="a file, folder, zip archive or JSON Lines file"
    )
    add.add_argument("--author", metavar="NAME", help="whose the documents are")
    add.add_argument("--collection", metavar="NAME", help="a label for the documents, such as their course")
    add.add_argument("--lexical", action="store_true", help="index words only for now: needs no model")
    add_cluster_option(add)

    listing = action(_list, "list", "list the documents", "--search irrigation")
    listing.add_argument(
        "--search", metavar="TEXT", help="only those with this in name, title, author or text"
    )
    listing.add_argument("--collection", metavar="NAME", help="only those of this collection")
    listing.add_argument("--format", choices=("text", "json"), default="text")

    remove = action(_remove, "remove", "erase documents from every file of the library", "2019/khan.pdf")
    remove.add_argument("names", nargs="+", metavar="NAME", help="as `naql library list` shows it")

    action(_verify, "verify", "read everything, and rebuild any shard that is damaged or out of date")
    action(_compact, "compact", "merge the shards and give free space back")


def _opened(arguments: Namespace, create: bool = False) -> "Library":
    from naql.api.library import Library

    return Library(arguments.library, create)


def _documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def _add(arguments: Namespace) -> int:
    if not any(Path(path).exists() for path in arguments.paths):
        raise InputError(f"{arguments.paths[0]}: no such file or folder")
    library = _opened(arguments, create=True)
    done = library.add(
        arguments.paths,
        author=arguments.author,
        collection=arguments.collection,
        lexical=arguments.lexical,
        cluster=arguments.cluster,
    )
    for warning in done.warnings:
        say(f"naql: {warning}")
    if not (done.added or done.replaced or done.unchanged):
        return FAILED
    counts = f"{len(done.added):,} added, {len(done.replaced):,} replaced, {len(done.unchanged):,} unchanged"
    unread = f", {len(done.unread):,} not read in full" if done.unread else ""
    print(f"{counts}{unread}. The library holds {_documents(len(library))}.")
    return NOT_ALL_READ if done.unread else FINISHED


def _list(arguments: Namespace) -> int:
    holdings = _opened(arguments).list(arguments.search, collection=arguments.collection)
    if arguments.format == "json":
        print(json.dumps(list(map(asdict, holdings)), indent=2))
        return FINISHED
    for held in holdings:
        labels = {"title": held.title, "author": held.author, "collection": held.collection}
        details = [f"{held.words:,} words", held.language, f"added {held.added[:10]}"]
        details += [f"{label}: {value}" for label, value in labels.items() if value]
        details += ["partly read"] if held.status != "checked" else []
        print(f"{printable(held.name)}\t{printable(', '.join(details))}")
    return FINISHED


def _remove(arguments: Namespace) -> int:
    _opened(arguments).remove(arguments.names)
    print(f"Erased {_documents(len(set(arguments.names)))}.")
    return FINISHED


def _verify(arguments: Namespace) -> int:
    library = _opened(arguments)
    print(*library.verify(), f"The library is sound, and holds {_documents(len(library))}.", sep="\n")
    return FINISHED


def _compact(arguments: Namespace) -> int:
    library = _opened(arguments)
    library.compact()
    size = sum(path.stat().st_size for path in library.path.rglob("*") if path.is_file())
    print(f"The library holds {_documents(len(library))} in {size / 1e6:,.1f} MB.")
    return FINISHED

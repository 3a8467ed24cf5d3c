"""Runs parsers in a child process, so that one that hangs or crashes costs only its file.

Children are kept for the next file. They are plain subprocesses, since multiprocessing would run the
caller's script again.
"""

import atexit
import faulthandler
import importlib
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.causes import DAMAGED

_idle: dict[int, list["Parser"]] = {}
"""By the id of the process that owns them: a fork must not use its parent's."""


class Parser:
    def __init__(self) -> None:
        # -P keeps the working folder, which may hold submitted files, off the child's import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as child; child.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, map(str, sys.path)))},
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: str, *arguments: Any) -> Any:
        """Run "module:function" in the child, which alone imports it. Raises InputError if it fails."""
        assert self._process.stdin and self._process.stdout
        started = time.monotonic()
        try:
            pickle.dump((function, arguments, limits.PARSER_SECONDS), self._process.stdin)
            self._process.stdin.flush()
            result, cause = pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            self.stop()
            if time.monotonic() - started < limits.PARSER_SECONDS:
                raise InputError(f"its parser crashed, so probably {DAMAGED}") from error
            raise InputError(f"gave up after {limits.PARSER_SECONDS} seconds: probably {DAMAGED}") from error
        except BaseException:
            self.stop()
            raise
        if cause:
            raise InputError(cause)
        return result

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


@contextmanager
def isolated() -> Iterator[Parser]:
    """A child that no other thread uses meanwhile."""
    idle = _idle.setdefault(os.getpid(), [])
    try:
        parser = idle.pop()
    except IndexError:
        parser = Parser()
    if not parser.is_alive:
        parser.stop()
        parser = Parser()
    try:
        yield parser
    except KeyboardInterrupt:
        parser.stop()
        raise
    finally:
        if parser.is_alive:
            idle.append(parser)


@atexit.register
def _stop_idle() -> None:
    for parser in _idle.pop(os.getpid(), []):
        parser.stop()


def serve() -> None:
    """The child's loop. It ends when the parent closes the pipe."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _cap_memory()
    while True:
        function, arguments, seconds = pickle.load(sys.stdin.buffer)
        # This watchdog needs no interpreter lock, so it ends a loop in native code too.
        faulthandler.dump_traceback_later(seconds, exit=True)
        reply = _answer(function, arguments)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(reply, replies)
        replies.flush()


def _answer(function: str, arguments: tuple[Any, ...]) -> tuple[Any, str | None]:
    module, name = function.split(":")
    try:
        return getattr(importlib.import_module(module), name)(*arguments), None
    except InputError as error:
        return None, str(error)
    except ImportError as error:
        return None, f"this format needs {error.name}, which is missing. Install naql again"
    except MemoryError:
        return None, f"too large: it needs more than the limit of {limits.PARSER_MEMORY:,} bytes of memory"
    except Exception:
        return None, DAMAGED


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (limits.PARSER_MEMORY, limits.PARSER_MEMORY))

"""Running a tiny check, so that numba has compiled every kernel before the first real one."""

from naql.api.checking import check
from naql.core.document import Document
from naql.core.progress import track
from naql.detect.retrieve import FEW_SOURCES

_ENGLISH = "The old bridge was carried away by the flood, and the villagers built a stronger one of stone. "
_GERMAN = (
    "Die alte Brücke wurde von der Flut fortgerissen, und die Dorfbewohner bauten eine stärkere aus Stein. "
)


def compile_kernels() -> None:
    sources = [Document(str(number), _ENGLISH) for number in range(FEW_SOURCES + 1)]
    for text in track((_ENGLISH, _GERMAN), "Compiling"):
        check(Document("sample", text), sources)

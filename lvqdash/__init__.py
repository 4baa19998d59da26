"""The statistical physics of prototype learning.

The names in `__all__` are the public interface; the modules beneath may change from release to release. They are loaded
at their first use, which takes a second, so that the command is running before that and can answer Ctrl-C.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lvqdash.public import *  # noqa: F403
    from lvqdash.public import __version__ as __version__

    __all__: list[str]
else:

    def __getattr__(name: str) -> Any:
        # `from lvqdash import settings` asks here first, perhaps while the public names are being loaded.
        if name in ("__all__", "__version__", "run") or name[:1].isupper():
            public = vars(import_module("lvqdash.public"))
            names = sorted(key for key in public if key == "__version__" or not key.startswith("_"))
            globals().update({key: public[key] for key in names}, __all__=names)
        if name not in globals():
            raise AttributeError(f"module 'lvqdash' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__getattr__("__all__"), *(name for name in globals() if name.startswith("__"))})

"""The modules that pickles of release 0.1.0 name. Their classes have moved since."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

MOVED = {
    "_classifier": "_estimators.classifier",
    "_diagnostics": "_trust.diagnostics",
    "_full": "_estimators.full",
    "_full_linear": "_core.full_linear",
    "_label_shift": "_estimators.label_shift",
    "_pac": "_estimators.pac",
    "_ratio": "_ratios.density",
    "_regressor": "_estimators.regressor",
    "_scores": "_estimators.scores",
}


class Moved(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if not name[0].isupper():  # tools probe every loaded module, which must import nothing
            raise AttributeError(name)
        package, old = self.__name__.split(".")
        return getattr(import_module(f"{package}.{MOVED[old]}"), name)


def keep_old_names() -> None:
    sys.modules.update({name: Moved(name) for name in map("conformal_shift.{}".format, MOVED)})

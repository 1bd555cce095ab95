"""The machine that kernels are compiled for, which numba's environment variables can change."""

import os
from functools import cache
from typing import NamedTuple

_SLOW_PEXT = ("bdver4", "znver1", "znver2")  # these have it in microcode


class Target(NamedTuple):
    triple: str
    cpu: str
    features: str
    checks_bounds: bool = False

    @property
    def is_x86(self) -> bool:
        return self.triple.startswith("x86_64")

    @property
    def has_fast_pext(self) -> bool:
        return self.is_x86 and "+bmi2" in self.features.split(",") and self.cpu not in _SLOW_PEXT

    @property
    def environment(self) -> dict[str, str]:
        """The variables under which `current_target` and numba both arrive at this target."""
        return {
            "NUMBA_CPU_NAME": self.cpu,
            "NUMBA_CPU_FEATURES": self.features,
            "NUMBA_BOUNDSCHECK": str(int(self.checks_bounds)),
        }


@cache
def current_target() -> Target:
    import llvmlite.binding as llvm

    cpu = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES")
    if features is None:
        try:
            features = "" if cpu == "generic" else llvm.get_host_cpu_features().flatten()
        except RuntimeError:  # LLVM cannot tell on every system; the name then implies them
            features = ""
    return Target(llvm.get_process_triple(), cpu, features, is_set("NUMBA_BOUNDSCHECK"))


def is_set(variable: str) -> bool:
    return os.environ.get(variable, "").strip() not in ("", "0")

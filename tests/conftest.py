import os

import pytest
from hypothesis import settings

# Tests run side by side, where threads would only fight over the cores.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def uci_airfoil():
    """The bytes of UCI's file, rebuilt from the rows in the package."""
    from conformal_shift._replication.common import airfoil_data
    from conformal_shift._replication.common.sources import Origin

    table = airfoil_data.load(Origin())
    table["sound"] = table["sound"].map("{:.3f}".format)
    layout = {"sep": "\t", "header": False, "index": False, "lineterminator": "\r\n"}
    return table.to_csv(float_format="%g", **layout).encode()

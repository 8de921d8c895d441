"""The part of the config for conformal prediction beyond exchangeability."""

from conformal_shift._replication.common.settings import Section, Trials
from conformal_shift._replication.common.sources import Source

NAMES = {"cp_ls": "CP+LS", "nexcp_ls": "NexCP+LS", "nexcp_wls": "NexCP+WLS"}

# The data of Harries (1999). They carry no licence, so they never ship with us.
COMMIT = "https://raw.githubusercontent.com/hamrel-cxu/SPCI-code/d598dd32099402bc1b6d636f471a155001c0e54e"
ELEC2 = Source(
    file="electricity-normalized.csv",
    url=f"{COMMIT}/Data/electricity-normalized.csv",
    sha256="2edcdbafd4e402b8d5c59294f6c37c14bac534ac55a18810fb9aa2ca737d8e9f",
)


class NonExchangeableSettings(Section):
    simulation: Trials
    """The i.i.d., changepoint and drift simulations."""
    elec2: Trials
    """Elec2, which needs a download or a mirror. Trials differ in their swaps alone."""

"""The online papers as one entry of the report: their claims, our departures and our findings."""

from conformal_shift._replication.common.claims import Paper
from conformal_shift._replication.online import claims_aci, claims_mvp

PAPER = Paper(
    title="Online conformal prediction: ACI, DtACI and MVP",
    citation="Gibbs and Candès, NeurIPS 2021 and JMLR 2024; Bastani et al., NeurIPS 2022",
    claims=[*claims_aci.CLAIMS, *claims_mvp.CLAIMS],
    departures=[*claims_aci.DEPARTURES, *claims_mvp.DEPARTURES],
    findings=[*claims_aci.FINDINGS, *claims_mvp.FINDINGS],
    assumes={"online/iid": {"refit_every": 1}, "online/groups": {"refit_every": 100}},
)

"""The online papers as one entry of the report: their claims, our departures and our findings."""

from conformal_shift._replication.common.claims import Paper
from conformal_shift._replication.online import claims_aci, claims_amd, claims_mvp

PAPER = Paper(
    title="Online conformal prediction: adaptive (ACI, DtACI) and multivalid (MVP)",
    links={
        "Adaptive Conformal Inference Under Distribution Shift": "https://arxiv.org/abs/2106.00170",
        "Conformal Inference for Online Prediction with Arbitrary Distribution Shifts": (
            "https://arxiv.org/abs/2208.08401"
        ),
        "Practical Adversarial Multivalid Conformal Prediction": "https://arxiv.org/abs/2206.01067",
    },
    terms={
        "ACI": "adaptive conformal inference, which moves its level by a step gamma each round",
        "DtACI": "dynamically tuned ACI, which weighs several steps by their recent losses",
        "AgACI": "aggregated ACI, an earlier way to combine several steps",
        "MVP": "multivalid prediction, which aims to cover in every group and at every threshold",
        "GARCH": "generalised autoregressive conditional heteroskedasticity, a model of volatility",
        "Bernoulli band": "where local coverage stays, in 95% of runs, if misses are independent",
        "AMD": "Advanced Micro Devices, a stock",
        "trivial": "of an interval, that it holds every outcome",
    },
    citation="Gibbs and Candès, NeurIPS 2021 and JMLR 2024; Bastani et al., NeurIPS 2022",
    claims=[*claims_aci.CLAIMS, *claims_mvp.CLAIMS, *claims_amd.CLAIMS],
    departures=[*claims_aci.DEPARTURES, *claims_mvp.DEPARTURES, *claims_amd.DEPARTURES],
    findings=[*claims_aci.FINDINGS, *claims_mvp.FINDINGS, *claims_amd.FINDINGS],
    assumes={
        "online/iid": {"refit_every": 1},
        "online/groups": {"refit_every": range(1, 101)},
        "online/amd": {"refit_every": 1},
        "online/amd_groups": {"refit_every": 1},
    },
)

# Barber, Candès, Ramdas and Tibshirani (2023).

from conformal_shift._replication.nonexchangeable.settings import ELEC2, NonExchangeableSettings

nonexchangeable_settings = section("nonexchangeable", NonExchangeableSettings)
nonexchangeable_data = Data("elec2", "nonexchangeable/get_elec2.py", [ELEC2])
nonexchangeable_simulation = Study(
    "nonexchangeable/simulation",
    nonexchangeable_settings.simulation,
    "nonexchangeable/simulation.py",
    by=(),
    pace=0.12,
)
nonexchangeable_elec2 = Study(
    "nonexchangeable/elec2",
    nonexchangeable_settings.elec2,
    "nonexchangeable/elec2.py",
    {"table": nonexchangeable_data.table},
    by=(),
    not_run=CONFIG.origin.why_missing(ELEC2),
    pace=0.5,
)

TARGETS.append(
    Target(
        "nonexchangeable",
        data=[nonexchangeable_data],
        studies=[nonexchangeable_simulation, nonexchangeable_elec2],
        figures=[
            nonexchangeable_simulation.figure(
                "Each row is predicted from all before it: means over trials and ten rounds.",
            ),
            nonexchangeable_elec2.figure(
                "Electricity transfers between two Australian states, in their order and "
                "permuted: means over the latest 300 rounds of the first trial.",
            ),
        ],
    )
)

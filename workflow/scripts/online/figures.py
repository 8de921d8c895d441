from conformal_shift._replication.online import figures_aci, figures_mvp
from conformal_shift._replication.pipeline.drawing import draw_figures

draw_figures(
    snakemake,
    online_bound=figures_aci.bound,
    online_index=figures_aci.volatility,
    online_stocks=figures_aci.volatility,
    online_simulation=figures_aci.simulation,
    online_mvp=figures_mvp.marginal,
    online_groups=figures_mvp.groups,
    online_amd_groups=figures_mvp.amd,
)

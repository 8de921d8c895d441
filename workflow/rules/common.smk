# Helpers for the rule files.

import os
import shlex
import sys
from collections import ChainMap
from dataclasses import asdict
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from conformal_shift._replication.common.sources import UCI_FILE
from conformal_shift._replication.pipeline import warm
from conformal_shift._replication.pipeline.code import (
    PACKAGE,
    checksum,
    imported_by,
    with_neighbours,
)
from conformal_shift._replication.pipeline.config import Config
from conformal_shift._replication.pipeline.gathering import gather_claims
from conformal_shift._replication.pipeline.plan import Data, Figure, Study, Target
from conformal_shift._replication.pipeline.profiles import refuse_missing_profile
from conformal_shift._replication.pipeline.progress import RunProgress
from conformal_shift._replication.pipeline.project import CLAIMS, STARTED_IN

ENVIRONMENT = f"{workflow.basedir}/envs/conda.yaml"
os.environ["CONFORMAL_SHIFT_PACKAGE"] = str(PACKAGE)  # for that environment's post-deploy script
AIRFOIL_DATA = Data("airfoil", "airfoil/get_data.py", [UCI_FILE])
CONFIG = Config(config, os.environ.get(STARTED_IN, os.getcwd()))
DEFAULTS = yaml.safe_load(Path(workflow.basedir, "config/config.yaml").read_bytes())
REPORT = "results/report.html"
TARGETS = []
refuse_missing_profile(sys.argv[1:], workflow.workdir_init, workflow.basedir)


envvars:
    "CONFORMAL_SHIFT_PACKAGE",


wildcard_constraints:
    span=r"\d+-\d+",


def section(key, schema):
    return CONFIG.section(key, schema)


def tilting(field):
    """Of the tilting experiment that the wildcard `study` names."""
    return lambda wildcards: getattr(TILTED[wildcards.study], field)


def setting(key):
    return lambda wildcards: getattr(TILTED[wildcards.study].settings, key)


def own_code(wildcards):
    """A checksum of the user's file of arms, and of what it imports from its folder and from us."""
    if not (file := TILTED[wildcards.study].arms_file):
        return None
    try:
        return checksum(*{f for own in with_neighbours(Path(file)) for f in imported_by(own)})
    except SyntaxError as error:
        raise SystemExit(f"Error in {error.filename}, line {error.lineno}: {error.msg}") from None


def code(script, reads=()):
    """A checksum of a script, of what it imports, and of the package's files that it `reads`."""
    modules = imported_by(Path(workflow.basedir, "workflow/scripts", script))
    return checksum(*modules, *(PACKAGE / file for file in reads))


def named_targets():
    asked = set(workflow.dag_settings.targets) if workflow.dag_settings else set()
    return [] if "all" in asked else [target for target in TARGETS if target.name in asked]


def typed(names):
    """Whether the command asks for any of them. Snakemake tells only once the rules are made."""
    return any(os.path.normpath(word.rpartition("=")[2]) in names for word in sys.argv[1:])


def drawing_jobs(target):
    """By name, the figures that share a process: all, unless one is asked for by itself."""
    names = {name for figure in target.drawn for name in (figure.rule, *figure.files)}
    if typed(names) and target is not AIRFOIL_TARGET:
        return {figure.name: [figure] for figure in target.drawn}
    return {f"{target.name}_figures": target.drawn} if target.drawn else {}


def summarised_with_claims(target):
    """The job that checks a paper has read its trials anyway. But one summary needs one study."""
    studies = [study for study in target.running if study.by]
    names = {name for study in studies for name in (study.summary, f"summarise_{study.slug}")}
    return studies if target.has_claims and not typed(names) else []


def figure_files(name, category):
    png = report(f"figures/{name}.png", "../report/figure.rst", category=category)
    return [png, f"figures/{name}.pdf"]


def captions(figures):
    return "\n\n".join(f"{figure.name}: {figure.caption}" for figure in figures)


def stop_polling():
    """Under its default limit on the rate of jobs, which we never reach, Snakemake polls once a
    second for every job that has ended. No option lifts that limit."""
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def start_jobs_warm():
    """Only if they run here, in Snakemake's own environment, and forking is safe."""
    apart = workflow.deployment_settings.deployment_method or not workflow.local_exec
    if sys.platform == "linux" and not apart:
        shell.prefix(warm.start().replace("{", "{{").replace("}", "}}"))


def show_progress():
    paces = ChainMap(*(study.rules for target in TARGETS for study in target.running))
    logger.addHandler(RunProgress(workflow.dag.needrun_jobs, paces))


def requested_claims(_wildcards):
    """The claims of the papers named on the command line; if none is named, of all."""
    named = [target.claims for target in named_targets() if target.has_claims]
    return named or [target.claims for target in TARGETS if target.has_claims]


def claims_and_notes():
    return {target.claims: target.notes for target in TARGETS if target.has_claims}


def refresh_claims():
    """After any run: one that names a file, or that fails, may change claims or their trials."""
    for claims in gather_claims(claims_and_notes()):
        print(f"{claims} is left out of {CLAIMS}, since its trials have changed.")


def job_logs(targets):
    """By rule, the logs of this run's trials; then those of its figures."""
    trials = {
        f"{study.name}: {rule}": study.logs(rule)
        for target in targets
        for study in target.running
        for rule in study.rules
    }
    names = [name for target in targets for name in drawing_jobs(target)]
    return trials | {"figures": [f"logs/figures/{name}.log" for name in names]}


def reported(wildcards):
    """The targets of a report: the one in its path, or else those of a default run."""
    name = wildcards.get("target")
    return [target for target in TARGETS if (target.name == name if name else target.default)]


def outline(target):
    """With the end of a command that has this run's settings."""
    others = {other.name for other in TARGETS} - {target.name, *target.borrows}
    return target.outline() | {"settings": shlex.join(CONFIG.arguments(DEFAULTS, others))}


def lock_folder():
    """One run at a time in a folder. The system drops the lock when its holder dies, however."""
    lock = FileLock("logs/run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise SystemExit(f"Another run is at work in {Path.cwd()}. Wait for it to end.") from None
    return lock


def say_where_results_are():
    places = [("Figures", "figures"), ("Claims", CLAIMS)]
    reports = [target.report for target in named_targets()]
    # After a run that names a file or a target, the report of all would be an earlier run's.
    if set(workflow.dag_settings.targets) & {"all", REPORT} or not workflow.dag_settings.targets:
        reports.append(REPORT)
    for label, path in [*places, *(("Report", report) for report in reports)]:
        if Path(path).exists():
            print(f"{label}: {Path(path).resolve()}")

#!/usr/bin/env bash
# Link the package into the new environment, so that jobs run the code beside the Snakefile.
set -euo pipefail
ln -s "$CONFORMAL_SHIFT_PACKAGE" "$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"

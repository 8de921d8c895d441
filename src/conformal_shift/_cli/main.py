"""The `conformal-shift` command."""

import click

from conformal_shift._cli.compare import compare
from conformal_shift._cli.errors import PlainErrors
from conformal_shift._cli.online.command import online
from conformal_shift._cli.predict.command import predict
from conformal_shift._cli.replicate import replicate


@click.group(cls=PlainErrors, context_settings={"show_default": True, "max_content_width": 100})
@click.version_option(package_name="conformal-shift")
def main() -> None:
    """Conformal prediction under distribution shift."""


main.add_command(replicate)
main.add_command(compare)
main.add_command(predict)
main.add_command(online)

"""Bad input ends any command with one line on stderr and a non-zero exit."""

from typing import Any

import click


class PlainErrors(click.Group):
    """A group whose commands need only raise ValueError or OSError with a good message."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise click.UsageError(_one_line(error.format_message())) from None  # no usage text
        except BrokenPipeError:
            raise  # click ends quietly on it
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(_one_line(f"{place}{error.strerror or error}")) from None
        except ValueError as error:
            raise click.ClickException(_one_line(str(error))) from None


def _one_line(message: str) -> str:
    return " ".join(line.strip() for line in message.splitlines())

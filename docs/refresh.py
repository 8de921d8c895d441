"""Fill the generated blocks of the README and the manual, so that no result in them is typed.

A block lies between `<!-- NAME ARGUMENT -->` and `<!-- end -->`; NAME is a function of blocks.py.
"""

import re
from argparse import ArgumentParser
from pathlib import Path

import blocks
import rule_graph

BLOCK = re.compile(r"^<!-- (\w+) ?(.*?) -->\n(?s:.*?)<!-- end -->$", re.MULTILINE)


def filled(found: re.Match[str]) -> str:
    opening = found[0].partition("\n")[0]
    return f"{opening}\n\n{getattr(blocks, found[1])(*found[2].split())}\n\n<!-- end -->"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a page is out of date")
    parser.add_argument("--downloads", type=Path, help="the folder of a run with download=true")
    options = parser.parse_args()
    if options.downloads:
        blocks.keep_downloaded_claims(options.downloads)
    if (arrows := rule_graph.edges()) != rule_graph.drawn_edges():
        if options.check:
            raise SystemExit(f"{rule_graph.PICTURE.name} is out of date: run `make docs`")
        rule_graph.draw(arrows)
    for page in [blocks.ROOT / "README.md", *blocks.ROOT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        if (fresh := BLOCK.sub(filled, text)) != text:
            if options.check:
                raise SystemExit(f"{page.name} is out of date: run `make docs`")
            page.write_text(fresh, encoding="utf-8")


if __name__ == "__main__":
    main()

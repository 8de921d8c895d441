from browser import opened
from mkdocs.commands.build import build
from mkdocs.config import load_config
from running import ROOT


def test_the_search_works_from_disk_and_finds_flags(tmp_path):
    # Without the slow plugin that fills the API's page.
    build(load_config(str(ROOT / "mkdocs.yml"), site_dir=str(tmp_path), plugins=["search"]))
    with opened(tmp_path / "index.html", folder=tmp_path) as page:
        page.fill("[name=q]", "--against")
        page.press("[name=q]", "Enter")
        page.get_by_role("article").get_by_role("link", name="Compare with").click()
        assert page.url.endswith("running.html#compare-with-the-committed-results")
        page.go_back()
        page.fill("#mkdocs-search-query", "<b>nowhere")
        page.get_by_text("No results found").wait_for()

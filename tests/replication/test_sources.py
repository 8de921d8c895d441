from dataclasses import replace
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zipfile import ZipFile

import pandas as pd
import pytest

from conformal_shift._replication.common import airfoil_data
from conformal_shift._replication.common.sources import Origin, Source

CONTENT = b"1\t2\r\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The address of tmp_path on loopback."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between retries
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def publish(folder, content, file="table.dat"):
    (folder / file).write_bytes(content)
    with ZipFile(folder / "table.zip", "w") as archive:
        archive.writestr(file, content)


def test_package_download_and_mirror_give_one_table(tmp_path, served, monkeypatch, uci_airfoil):
    publish(tmp_path, uci_airfoil, airfoil_data.UCI_FILE.file)
    local = replace(airfoil_data.UCI_FILE, url=f"{served}/table.zip")  # the checksum stays UCI's
    monkeypatch.setattr(airfoil_data, "UCI_FILE", local)
    bundled = airfoil_data.load(Origin())
    assert bundled.shape == (1503, 6)
    for origin in (Origin(download=True), Origin(mirror=str(tmp_path))):
        pd.testing.assert_frame_equal(airfoil_data.load(origin), bundled, check_exact=True)


def test_a_plain_file_downloads(tmp_path, served):
    publish(tmp_path, CONTENT)
    source = Source("table.dat", f"{served}/table.dat", sha256(CONTENT).hexdigest())
    assert Origin(download=True).fetch(source) == CONTENT


def test_a_dropped_connection_is_tried_again(tmp_path, served, monkeypatch):
    publish(tmp_path, CONTENT)
    sent = iter([b"", CONTENT[:2], CONTENT])
    monkeypatch.setattr(
        SimpleHTTPRequestHandler, "copyfile", lambda _, file, reply: reply.write(next(sent))
    )
    source = Source("table.dat", f"{served}/table.dat", sha256(CONTENT).hexdigest())
    assert Origin(download=True).fetch(source) == CONTENT


@pytest.mark.parametrize(
    ("file", "path", "cause"),
    [
        ("table.dat", "table.zip", "checksum"),
        ("table.dat", "gone.zip", "404"),
        ("other.dat", "table.zip", "other.dat"),
        ("table.dat", "page.zip", "not a zip file"),
    ],
)
def test_a_failed_download_says_why_and_leaves_no_file(
    tmp_path, served, monkeypatch, file, path, cause
):
    publish(tmp_path, b"altered")
    (tmp_path / "page.zip").write_text("<html>")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with pytest.raises(ValueError, match=cause):
        Origin(download=True).fetch(Source(file, f"{served}/{path}", sha256(CONTENT).hexdigest()))
    assert list(scratch.iterdir()) == []


def test_why_a_study_cannot_run(tmp_path):
    source = Source("table.dat", "", "")
    assert "download=true" in Origin().why_missing(source)
    assert Origin(mirror=str(tmp_path)).why_missing(source) == "the mirror lacks table.dat"
    assert Origin(download=True).why_missing(source) is None

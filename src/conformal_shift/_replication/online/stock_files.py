"""The four price files of Gibbs and Candès. They carry no licence, so they never ship with us."""

from conformal_shift._replication.common.sources import Source

FOLDER = (
    "https://raw.githubusercontent.com/isgibbs/DtACI/"
    "1288af7929c7d5c741735f4194272e9b3d9ffb39/MajorDailyReturns"
)


def _prices(stem: str, sha256: str) -> Source:
    return Source(f"{stem}DailyPrices.csv", f"{FOLDER}/{stem}DailyPrices.csv", sha256)


STOCK_FILES = {
    "AMD": _prices("AMD", "395d2bc1b154ae69c64b834f9428cd7d34f533ccf1264f1c0098f3db02ed0cd0"),
    "Nvidia": _prices(
        "Nividia", "ddb0ffd3de4972ecadd179e1c1672d0a28c434f244b552d7a84e913520bf1e69"
    ),
    "BlackBerry": _prices(
        "Blackberry", "618dd0ded6252b54f0e7fdbf2833213488ee1344a5e4a96423ada85f86d704e9"
    ),
    "Fannie Mae": _prices(
        "FannieMae", "13144b3f2ec92299c8a030da176961546a2a87b163805679ad81b9762b9a0e69"
    ),
}

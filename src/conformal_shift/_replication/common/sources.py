"""Public data files, downloaded or read from a mirror, and checked against a pinned checksum."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

RETRIES = 3  # after a dropped connection; pooch waits a second longer each time


@dataclass(frozen=True)
class Source:
    """A file at `url`, or inside the archive there if that ends in .zip."""

    file: str
    url: str
    sha256: str  # of the file, not of the archive


UCI_FILE = Source(
    file="airfoil_self_noise.dat",
    url="https://archive.ics.uci.edu/static/public/291/airfoil+self+noise.zip",
    sha256="74c75fd71783f1e6b71f8a622b993dc592897a97cd689c5090a07147a1b097b3",
)


@dataclass(frozen=True)
class Origin:
    """Where this run may get files. A mirror takes the place of downloads."""

    download: bool = False
    mirror: str | None = None

    @property
    def offline(self) -> bool:
        return not self.download and self.mirror is None

    def mirrored(self, *sources: Source) -> list[Path]:
        return [] if self.mirror is None else [Path(self.mirror, s.file) for s in sources]

    def why_missing(self, *sources: Source) -> str | None:
        """Why a study of these files cannot run; None if it can."""
        if self.offline:
            return "its data cannot ship with the project: set download=true or mirror=DIR"
        absent = [path.name for path in self.mirrored(*sources) if not path.is_file()]
        return f"the mirror lacks {', '.join(absent)}" if absent else None

    def fetch(self, source: Source) -> bytes:
        place = source.url if self.mirror is None else Path(self.mirror, source.file)
        try:
            content = place.read_bytes() if isinstance(place, Path) else _download(source)
        except (OSError, BadZipFile, KeyError) as error:
            raise ValueError(f"could not get {source.file} from {place}: {error}") from None
        if (checksum := sha256(content).hexdigest()) != source.sha256:
            raise ValueError(
                f"{source.file} from {place} has the SHA-256 checksum {checksum}, "
                f"not the pinned {source.sha256}"
            )
        return content


def _download(source: Source) -> bytes:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    with TemporaryDirectory() as folder:
        files = {"registry": {source.file: None}, "urls": {source.file: source.url}}
        path = pooch.create(folder, "", retry_if_failed=RETRIES, **files).fetch(source.file)
        if not source.url.endswith(".zip"):
            return Path(path).read_bytes()
        with ZipFile(path) as archive:
            return archive.read(source.file)

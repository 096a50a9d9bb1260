import io
import random
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from prosodic.core.errors import InputError
from prosodic.recipe.corpora import download as downloading
from prosodic.recipe.corpora.download import download, unpack

BODY = random.Random(0).randbytes(50_000)
TREE = {"corpus/a.txt": b"hello\n", "corpus/é b/audio.bin": BODY, "empty": b""}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        wanted = self.headers.get("Range")
        site.ranges.append(wanted)
        if site.errors:
            self.send_error(site.errors.pop(0))
            return
        partial = wanted and site.honours_range and self.headers.get("If-Range", site.tag) == site.tag
        start, size = int(wanted[len("bytes=") : -1]) if partial else 0, len(site.body)
        self.send_response(416 if start >= size else 206 if partial else 200)
        if partial:
            self.send_header(
                "Content-Range", f"bytes */{size}" if start >= size else f"bytes {start}-{size - 1}/{size}"
            )
        self.send_header("Content-Length", str(len(site.body[start:])))
        self.send_header("ETag", site.tag)
        self.end_headers()
        self.wfile.write(site.body[start:][: site.cuts.pop(0) if site.cuts else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(downloading, "RETRY_SECONDS", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(body=BODY, tag='"1"', honours_range=True, cuts=[], errors=[], ranges=[])
        server.url = f"http://127.0.0.1:{server.server_port}/corpus.tgz"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_downloads_once_and_quietly(site, tmp_path, capsys):
    target = tmp_path / "new é" / "corpus.tgz"
    assert download(site.url, target) == download(site.url, target) == target
    assert target.read_bytes() == BODY
    assert site.ranges == [None]
    assert list(target.parent.iterdir()) == [target]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("honours_range", [True, False])
@pytest.mark.parametrize("part", [BODY[:1000], BODY, BODY + b"more"], ids=["short", "whole", "long"])
def test_goes_on_from_a_part_file(site, tmp_path, part, honours_range):
    site.honours_range = honours_range
    (tmp_path / "c.part").write_bytes(part)
    assert download(site.url, tmp_path / "c").read_bytes() == BODY
    assert site.ranges[0] == f"bytes={len(part)}-"


@pytest.mark.parametrize("seed", range(5))
def test_resumes_after_every_cut(site, tmp_path, seed):
    cuts = random.Random(seed).sample(range(1, 6000), 8)
    site.cuts = list(cuts)
    assert download(site.url, tmp_path / "c").read_bytes() == BODY
    assert site.ranges[1:] == [f"bytes={sum(cuts[:count])}-" for count in range(1, 9)]


def test_a_body_that_is_always_cut_never_looks_finished(site, tmp_path):
    site.honours_range, site.cuts = False, [100] * 20
    with pytest.raises(InputError, match="got 100 of 50,000 bytes.*--corpus"):
        download(site.url, tmp_path / "c")
    assert not (tmp_path / "c").exists()


def test_a_file_that_changed_is_not_spliced(site, tmp_path):
    site.cuts = [100, 0, 0, 0]
    with pytest.raises(InputError):
        download(site.url, tmp_path / "c")
    site.body, site.tag = BODY[::-1], '"2"'
    assert download(site.url, tmp_path / "c").read_bytes() == BODY[::-1]


def test_retries_a_busy_server_but_not_a_missing_file(site, tmp_path):
    site.errors = [503, 404]
    with pytest.raises(InputError, match="Not Found.*--corpus"):
        download(site.url, tmp_path / "c")
    assert len(site.ranges) == 2


def make_archive(path, tree):
    """Values are a file's bytes or, in a tar, (member type, link name)."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in tree.items():
                archive.writestr(name, content)
        return path
    with tarfile.open(path, "w" if path.suffix == ".tar" else f"w:{path.suffix[1:]}") as archive:
        for name, content in tree.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
            else:
                member.type, member.linkname = content
                archive.addfile(member)
    return path


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def assert_refused(archive, message):
    with pytest.raises(InputError, match=message):
        unpack(archive, archive.parent / "out")
    assert list(archive.parent.iterdir()) == [archive]


@pytest.fixture(params=["c.tar", "c.tar.gz", "c.tar.bz2", "c.tar.xz", "c.zip"])
def archive(request, tmp_path):
    return make_archive(tmp_path / request.param, TREE)


def test_unpacks_once(archive, tmp_path):
    folder = tmp_path / "deep" / "out"
    assert contents(unpack(archive, folder)) == TREE
    (folder / "empty").write_text("kept")
    assert (unpack(archive, folder) / "empty").read_text() == "kept"


def test_discards_what_a_killed_run_left(archive, tmp_path):
    (tmp_path / ".partial-out").mkdir()
    (tmp_path / ".partial-out" / "stale").touch()
    assert contents(unpack(archive, tmp_path / "out")) == TREE


def test_leaves_other_files_alone(archive, tmp_path):
    with pytest.raises(InputError, match="not from c"):
        unpack(archive, tmp_path)


@pytest.mark.parametrize("size", [0, 10, 1024, 1100, 30_000])
def test_refuses_a_cut_archive(archive, size):
    archive.write_bytes(archive.read_bytes()[:size])
    assert_refused(archive, "not a whole tar or zip")


@pytest.mark.parametrize("name", ["c.tar.gz", "c.tar.bz2", "c.tar.xz", "c.zip"])
def test_refuses_a_flipped_bit(tmp_path, name):
    archive = make_archive(tmp_path / name, TREE)
    damaged = bytearray(archive.read_bytes())
    damaged[25_000] ^= 1
    archive.write_bytes(damaged)
    assert_refused(archive, "not a whole tar or zip")


@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_UNPACKED_BYTES"])
def test_limits(archive, monkeypatch, limit):
    monkeypatch.setattr(downloading, limit, 2)
    assert_refused(archive, "more than the limit")


def test_a_huge_member_is_refused_from_its_header(tmp_path):
    member = tarfile.TarInfo("huge")
    member.size = 201 << 30
    (tmp_path / "c.tar").write_bytes(member.tobuf(tarfile.GNU_FORMAT))
    assert_refused(tmp_path / "c.tar", "limit of 200 GiB")


@pytest.mark.parametrize("name", ["c.tar", "c.zip"])
@pytest.mark.parametrize("member", ["../escaped", "a/../../escaped", "{folder}/escaped"])
def test_members_stay_inside(tmp_path, name, member):
    assert_refused(make_archive(tmp_path / name, {member.format(folder=tmp_path): b"x"}), "outside the folder")


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ({"up": (tarfile.SYMTYPE, "..")}, "points outside"),
        ({"here": (tarfile.SYMTYPE, "."), "up": (tarfile.SYMTYPE, "here/..")}, "points outside"),
        ({"up": (tarfile.SYMTYPE, ".."), "up/escaped": b"x"}, "cannot be unpacked"),
        ({"hard": (tarfile.LNKTYPE, "../c.tar")}, "outside the folder"),
        ({"pipe": (tarfile.FIFOTYPE, "")}, "device or pipe"),
    ],
)
def test_links_stay_inside(tmp_path, tree, message):
    assert_refused(make_archive(tmp_path / "c.tar", tree), message)


def test_keeps_links_within_the_folder(tmp_path):
    tree = {
        "./": (tarfile.DIRTYPE, ""),
        "./a": b"x",
        "d/soft": (tarfile.SYMTYPE, "../a"),
        "hard": (tarfile.LNKTYPE, "a"),
    }
    folder = unpack(make_archive(tmp_path / "c.tar", tree), tmp_path / "out")
    assert contents(folder) == {"a": b"x", "d/soft": b"x", "hard": b"x"}

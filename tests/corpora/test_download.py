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
        site.requests += 1
        if site.errors:
            self.send_error(site.errors.pop(0))
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY[: site.cuts.pop(0) if site.cuts else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(cuts=[], errors=[], requests=0, url=f"http://127.0.0.1:{server.server_port}/corpus.tgz")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_downloads_once_and_quietly(site, tmp_path, capsys):
    target = tmp_path / "new é" / "corpus.tgz"
    assert download(site.url, target) == download(site.url, target) == target
    assert target.read_bytes() == BODY and site.requests == 1
    assert list(target.parent.iterdir()) == [target]
    assert capsys.readouterr().err == ""


def test_tries_again_after_a_cut_or_a_busy_server(site, tmp_path):
    site.errors, site.cuts = [503], [100]
    assert download(site.url, tmp_path / "c").read_bytes() == BODY


@pytest.mark.parametrize(("fault", "message"), [({"cuts": [100] * 9}, "100 bytes"), ({"errors": [404] * 9}, "404")])
def test_a_failed_download_leaves_nothing(site, tmp_path, fault, message):
    vars(site).update(fault)
    with pytest.raises(InputError, match=f"{message}.*--corpus"):
        download(site.url, tmp_path / "c")
    assert not list(tmp_path.iterdir())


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


@pytest.fixture(params=["c.tar.gz", "c.tar.bz2", "c.tar.xz", "c.zip"])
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
    assert_refused(archive, "cannot be unpacked")


@pytest.mark.parametrize("name", ["c.tar.gz", "c.tar.bz2", "c.tar.xz", "c.zip"])
def test_refuses_a_flipped_bit(tmp_path, name):
    archive = make_archive(tmp_path / name, TREE)
    damaged = bytearray(archive.read_bytes())
    damaged[25_000] ^= 1
    archive.write_bytes(damaged)
    assert_refused(archive, "cannot be unpacked")


def test_the_limit_of_size(archive, monkeypatch):
    monkeypatch.setattr(downloading, "MAX_UNPACKED_BYTES", 2)
    assert_refused(archive, "more than the limit")


def test_a_huge_member_is_refused_from_its_header(tmp_path):
    member = tarfile.TarInfo("huge")
    member.size = 201 << 30
    (tmp_path / "c.tar").write_bytes(member.tobuf(tarfile.GNU_FORMAT))
    assert_refused(tmp_path / "c.tar", "limit of 200 GiB")


@pytest.mark.parametrize("member", ["../escaped", "a/../../escaped", "{folder}/escaped"])
def test_members_of_a_zip_stay_inside(tmp_path, member):
    unpack(make_archive(tmp_path / "c.zip", {member.format(folder=tmp_path): b"x"}), tmp_path / "out")
    assert {path.name for path in tmp_path.iterdir()} == {"c.zip", "out"}


@pytest.mark.parametrize(
    "tree",
    [
        {"../escaped": b"x"},
        {"up": (tarfile.SYMTYPE, ".."), "up/escaped": b"x"},
        {"hard": (tarfile.LNKTYPE, "../c.tar")},
        {"pipe": (tarfile.FIFOTYPE, "")},
    ],
)
def test_members_of_a_tar_stay_inside(tmp_path, tree):
    assert_refused(make_archive(tmp_path / "c.tar", tree), "cannot be unpacked")


def test_keeps_links_within_the_folder(tmp_path):
    tree = {
        "./": (tarfile.DIRTYPE, ""),
        "./a": b"x",
        "d/soft": (tarfile.SYMTYPE, "../a"),
        "hard": (tarfile.LNKTYPE, "a"),
    }
    folder = unpack(make_archive(tmp_path / "c.tar", tree), tmp_path / "out")
    assert contents(folder) == {"a": b"x", "d/soft": b"x", "hard": b"x"}

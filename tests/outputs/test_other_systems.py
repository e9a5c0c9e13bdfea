"""What macOS and Windows do differently. Their behaviour is mocked here."""

import ctypes
import errno
import os
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

from libraries import contents, put

from semline import level_photos
from semline.core.files import copy_attributes
from semline.outputs import sources
from semline.outputs.ledger import Ledger


def test_a_volume_without_flags_fails_no_photo(detector, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "chflags", refuse, raising=False)
    (row,) = level_photos(put("in/a.jpg"), "out", detector, angles=3)
    assert row["output"] == "out/a.jpg"


def test_macos_is_asked_to_copy_extended_attributes_while_the_copy_is_writable(monkeypatch):
    calls, copy = [], put("copy", b"")
    libc = SimpleNamespace(copyfile=lambda *a: calls.append((*a, copy.stat().st_mode & 0o200)))
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(ctypes, "CDLL", lambda _: libc)
    put("photo", b"").chmod(0o444)
    copy_attributes("photo", copy)
    assert calls == [(b"photo", b"copy", None, 4, 0o200)]


def test_read_only_copies_are_replaced_and_removed_on_windows(detector, monkeypatch):
    def as_on_windows(action):
        def act(*paths, **options):
            target = paths[-1]
            if os.path.lexists(target) and not Path(target).stat().st_mode & stat.S_IWUSR:
                raise PermissionError(errno.EACCES, "Access is denied")
            action(*paths, **options)

        return act

    monkeypatch.setattr(os, "replace", as_on_windows(os.replace))
    monkeypatch.setattr(os, "unlink", as_on_windows(os.unlink))
    put("in/a.jpg").chmod(0o444), put("in/a.CR2", b"raw").chmod(0o444)
    for angle in (3, 4):
        assert next(level_photos("in", "out", detector, angles=angle))["output"] == "out/a.jpg"
    assert not Path("out/a.jpg").stat().st_mode & stat.S_IWUSR
    list(level_photos("in", "out", detector, angles=0, only_changed=True))
    assert list(contents("out")) == ["a.CR2"]


def test_windows_sees_an_edit_that_keeps_the_size_and_every_date(monkeypatch):
    photo, ledger = put("a.jpg", b"old" + bytes(10**6)), Ledger(Path("ledger"))
    status = photo.stat()
    monkeypatch.setattr(sources, "sys", SimpleNamespace(platform="win32"))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", lambda *_, **__: status)
        before = sources.cached_digest(ledger, photo)
        photo.write_bytes(b"new" + bytes(10**6))
        after = sources.cached_digest(ledger, photo)
    assert before != after == sources.digest_of(photo)

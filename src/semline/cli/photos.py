"""The commands that work on photos."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL.Image import Image

from semline.cli.batch import for_each, given_photos
from semline.core.errors import SemlineError
from semline.core.files import write_bytes, write_text
from semline.detection.detector import Detector
from semline.photos.drawing import to_jpeg

if TYPE_CHECKING:
    from semline.simplification.simplified import Simplified


def open_detector(options: Namespace, snap: bool | None = None) -> Detector:
    return Detector(options.model, threshold=options.threshold, snap=snap, threads=options.threads)


def save_drawing(draw: Callable[[], Image], stem: str) -> None:
    if stem:
        write_bytes(Path(f"{stem}.jpg"), to_jpeg(draw()))


def detect(options: Namespace) -> int:
    detector = open_detector(options, options.snap)
    if options.edges == "boundaries":
        from semline.boundaries.detector import BoundaryDetector

        if detector.decoding.rank_by != "edges":
            raise SemlineError(f"--edges: {options.model} uses no edge map; SLNet models do")
        detector.edge_map = BoundaryDetector().edge_map

    def work(path: str, stem: str) -> dict[str, Any]:
        result = detector.detect(path)
        result = replace(result, lines=result.lines[:1]) if options.primary else result
        save_drawing(result.draw, stem)
        return result.to_row()

    return for_each(
        given_photos(options, options.draw), options.draw, [".jpg"], work, detector.threads, "draw"
    )


def _write_pictures(simplified: "Simplified", path: str, stem: str) -> dict[str, Any]:
    write_bytes(Path(f"{stem}.png"), simplified.to_png())
    write_text(Path(f"{stem}.svg"), simplified.to_svg())
    return {
        "image": path,
        "regions": len(simplified.colours),
        "bytes": len(simplified.to_bytes()),
        "compression_ratio": round(simplified.compression_ratio, 1),
        "output": f"{stem}.png",
    }


def simplify(options: Namespace) -> int:
    from semline.simplification import simplify as application
    from semline.simplification.objects import ObjectFinder
    from semline.simplification.simplified import SUFFIX

    photos, detector = given_photos(options, options.out), open_detector(options)
    finder = ObjectFinder() if options.keep_objects else None

    def work(path: str, stem: str) -> dict[str, Any]:
        simplified = application.simplify(path, detector, finder)
        write_bytes(Path(stem + SUFFIX), simplified.to_bytes())
        return _write_pictures(simplified, path, stem)

    threads = 1 if finder else detector.threads
    return for_each(photos, options.out, [".png", ".svg", SUFFIX], work, threads, "simplify")


def decode(options: Namespace) -> int:
    from semline.simplification.simplified import SUFFIX, Simplified

    def work(path: str, stem: str) -> dict[str, Any]:
        return _write_pictures(Simplified.load(path), path, stem)

    files = given_photos(options, options.out, {SUFFIX})
    return for_each(files, options.out, [".png", ".svg"], work, 1, "decode")

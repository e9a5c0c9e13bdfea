"""Level many photos into a folder, resumably, with a page for review."""

import os
import uuid
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import semline
from semline import levelling
from semline.core.errors import SemlineError, attempt
from semline.core.files import restrict
from semline.core.model_files import SHIPPED, locate_model
from semline.core.parallel import default_threads, ordered_map
from semline.levelling.jobs import Decision, Job, Model, Settings
from semline.levelling.library import Family, list_library
from semline.levelling.own_angles import Angles, OwnAngles
from semline.levelling.previews import remove_stray_previews, reserve_preview
from semline.levelling.review import Review
from semline.outputs.batch import FailedPhoto, Row
from semline.outputs.folder import OutputFolder, skipping
from semline.outputs.sources import SourcePhoto, cached_digest, identify, key_of
from semline.photos.listing import Paths, as_paths

if TYPE_CHECKING:
    from semline.detection.detector import Detector
    from semline.levelling.saving import Leveller


_Task: TypeAlias = tuple[Job | SemlineError, "Leveller | None"]


def _work(task: _Task) -> Job | SemlineError:
    job, leveller = task
    if leveller and isinstance(job, Job):
        leveller.finish(job)
    return job


def _row(family: Family, decision: Decision, output: str | None) -> Row:
    companions = list(family.companions.values())
    row = {"image": family.photo.path, **decision["row"], "output": output}
    return row | ({"companions": companions} if companions else {})


def _failure(family: Family, error: SemlineError, copy: str | None) -> FailedPhoto:
    from semline.levelling.decisions import left_alone

    cause = str(error).removeprefix(f"{family.photo.path}: ")
    message = f"{error}; copied as it is" if copy else str(error)
    return FailedPhoto(message, _row(family, left_alone(cause), copy))


def _outdated(job: Job, earlier: dict[str, Any] | None, is_turned: bool) -> list[str]:
    """What was made of a photo goes when its tags have changed or its turn is taken back.

    Its companions' copies stay, even once they are gone from the library.
    """
    if not earlier:
        return []
    is_taken_back = earlier.get("is_turned") and not is_turned
    if earlier["source"] == job.source.digest and not is_taken_back:
        return []
    suffixes, own = earlier["suffixes"], job.family.photo.suffix
    made = set(suffixes) - set(earlier.get("companions", suffixes[1:]))
    return [earlier["stem"] + suffix for suffix in made | {own, f".original{own}"}]


class LevelRun:
    """One run. Only the thread that reads its `outcomes` touches the ledger."""

    def __init__(
        self,
        paths: list[Path],
        out: Path,
        model: Model,
        settings: Settings,
        angles: Angles,
        forget_angles: bool,
    ) -> None:
        self.families, self.passed_over = list_library(paths, skipping(out))
        self._photos = [family.photo for family in self.families]
        self._folder = OutputFolder(out, "level", self._photos)
        self._angles = OwnAngles(
            angles, self._photos, self._folder, forget_angles, settings.dry_run
        )
        self._digests: set[str] = set()
        self._model, self._settings = model, settings
        self._review = Review(paths, model, settings)
        self.counts = dict.fromkeys(("turned", "left alone", "failed"), 0)
        self.page: Path | None = None

    @cached_property
    def _leveller(self) -> "Leveller":
        from semline.levelling.saving import Leveller

        threads = max(1, self._model.threads // len(self.families))
        return Leveller(self._model.load(), self._settings, threads)

    @cached_property
    def _estimator(self) -> tuple[Any, ...]:
        model, settings = self._model, self._settings
        versions = semline.__version__, levelling.ESTIMATOR_VERSION
        weights = [model.path, *sorted(SHIPPED.glob("gravity*"))]
        digests = [cached_digest(self._folder.ledger, path) for path in weights]
        choices = model.threshold, model.variation, settings.crop, settings.rule, settings.upright
        return *versions, *digests, *choices

    def _prepare(self, family: Family, source: SourcePhoto) -> Job:
        folder, settings = self._folder, self._settings
        self._digests.add(source.digest)
        angle, preview = self._angles.of(source), reserve_preview(folder, source)
        copies_companions = not (settings.dry_run or settings.only_changed)
        edits = {s: path for s, path in family.companions.items() if s.lower().endswith(".xmp")}
        decision_hash = key_of(self._estimator, source.digest, self._digests_of(edits), angle)
        earlier_hash, decision = folder.ledger.get(f"decision:{source.key}") or ("", {})
        if earlier_hash != decision_hash or ("warp" in decision and not preview.exists()):
            decision = None
        files_hash = key_of(
            decision_hash,
            self._digests_of(family.companions if copies_companions else {}),
            Path(source.photo.path).stat().st_mode,
            settings.only_changed,
        )
        entry = None if settings.dry_run else folder.entry(source)
        is_written = entry is not None and entry.get("hash") == files_hash
        hashes = decision_hash, files_hash
        return Job(family, source, angle, preview, folder.scratch(), *hashes, decision, is_written)

    def _digests_of(self, paths: dict[str, str]) -> dict[str, str]:
        return {suffix: cached_digest(self._folder.ledger, path) for suffix, path in paths.items()}

    def _is_done(self, job: Job) -> bool:
        if job.decision is None:
            return False
        is_unwanted = self._settings.only_changed and not job.decision["row"]["levelled"]
        return job.is_written or is_unwanted or self._settings.dry_run

    def _tasks(self) -> Iterator[_Task]:
        sources = identify(self._folder.ledger, self._photos)
        for family, source in zip(self.families, sources, strict=True):
            prepare = attempt(partial(self._prepare, family))
            job = source if isinstance(source, SemlineError) else prepare(source)
            needs_work = isinstance(job, Job) and not self._is_done(job)
            yield job, self._leveller if needs_work else None

    def _publish(self, job: Job) -> str | None:
        """Returns the photo's output."""
        folder, source = self._folder, job.source
        is_turned = bool(not job.error and job.decision and job.decision["row"]["levelled"])
        outdated = _outdated(job, folder.last_entry(source), is_turned)
        if job.files:
            folder.publish(
                source,
                job.files,
                own_names=job.family.own_names,
                outdated=outdated,
                keep_modes=True,
                hash=None if job.error else job.files_hash,
                is_turned=is_turned,
                companions=list(job.family.companions),
            )
        elif not job.error:
            folder.withdraw(source, outdated)
        entry = folder.last_entry(source) if job.files or job.is_written else None
        return str(folder.path / (entry["stem"] + entry["suffixes"][0])) if entry else None

    def _conclude(self, job: Job) -> Row | SemlineError:
        if job.error:
            # A copy must not displace what an earlier run could make of the photo.
            earlier = self._folder.entry(job.source) or {}
            is_made = earlier.get("is_turned") and earlier["source"] == job.source.digest
            return _failure(job.family, job.error, None if is_made else self._publish(job))
        assert job.decision is not None
        self._folder.ledger.put(f"decision:{job.source.key}", [job.decision_hash, job.decision])
        return _row(
            job.family, job.decision, None if self._settings.dry_run else self._publish(job)
        )

    def outcomes(self) -> Generator[Row | SemlineError, None, None]:
        """Each photo's row, or why it failed. The page is written after the last."""
        if not self.families and not self._folder.state.is_dir():
            return
        finished = ordered_map(attempt(_work), self._tasks(), self._model.threads)
        with self._folder as folder, closing(finished):
            for family, job in zip(self.families, finished, strict=True):
                outcome = job if isinstance(job, SemlineError) else attempt(self._conclude)(job)
                if isinstance(outcome, SemlineError):
                    if not isinstance(outcome, FailedPhoto):
                        outcome = _failure(family, outcome, None)
                    self._review.add_failure(family.photo, outcome)
                    self.counts["failed"] += 1
                elif isinstance(job, Job):
                    self._review.add(job)
                    self.counts["turned" if outcome["levelled"] else "left alone"] += 1
                yield outcome
            if self.families:
                self.page = self._review.publish(folder)
                restrict(self.page, [photo.path for photo in self._photos if not photo.problem])
            if remove_stray_previews(folder, self._digests) and not self.families:
                self._review.withdraw(folder)  # it shows photos that are gone


def _variation(detector: "Detector") -> tuple[object, ...]:
    if detector.edge_map:
        return (uuid.uuid4().hex,)  # nothing tells what a function computes, so nothing is reused
    usual = detector.model.header.decoding
    if detector.threshold is not None:
        usual = replace(usual, threshold=detector.threshold, primary_threshold=detector.threshold)
    return () if detector.decoding == usual else (detector.decoding,)


def level_photos(
    paths: Paths,
    out: str | os.PathLike[str],
    detector: "Detector | None" = None,
    *,
    crop: str = "largest",
    rule: str = "careful",
    angles: Angles = None,
    forget_angles: bool = False,
    upright: bool = False,
    only_changed: bool = False,
    dry_run: bool = False,
) -> Generator[Row | SemlineError, None, None]:
    """Level a file, a folder or several into `out`. Lazily yields each row, or why a photo failed.

    The error that stands for a failed photo has the photo's row as its `row`.

    angles: one tilt for all photos, or tilts by file name. `out` remembers them, until a photo is
    given None or `forget_angles` is set. Of a dry run, it remembers only tilts by name.
    only_changed: write just the turned photos.
    See `plan_level` for the rest.
    """
    if detector is None:
        model = Model(locate_model("default"), None, default_threads(), lambda: semline.Detector())
    else:
        variation = _variation(detector)
        model = Model(
            detector.path, detector.threshold, detector.threads, lambda: detector, variation
        )
    settings = Settings(crop, rule, upright, only_changed, dry_run)
    run = LevelRun(as_paths(paths), Path(out), model, settings, angles, forget_angles)
    yield from run.outcomes()

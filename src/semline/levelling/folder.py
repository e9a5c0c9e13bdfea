"""Level many photos into a folder, resumably, with a page for review."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import semline
from semline import levelling
from semline.core.errors import SemlineError, attempt
from semline.core.model_files import locate_model
from semline.core.parallel import default_threads, ordered_map
from semline.levelling.jobs import Job, Model, Settings
from semline.levelling.library import Family, list_library
from semline.levelling.own_angles import Angles, OwnAngles
from semline.levelling.review import Review
from semline.outputs.batch import Row
from semline.outputs.folder import OutputFolder, skipping
from semline.outputs.sources import Known, cached_digest, identify, key_of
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
        self._angles = OwnAngles(angles, self._photos, forget_angles)
        self._folder = OutputFolder(out, "level", self._photos)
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
        digest = cached_digest(self._folder.ledger, model.path)
        return *versions, digest, model.threshold, settings.crop, settings.rule, settings.upright

    def _prepare(self, family: Family, source: Known) -> Job:
        folder, settings = self._folder, self._settings
        angle = self._angles.of(source, folder, remember=not settings.dry_run)
        question = key_of(self._estimator, angle)
        preview = folder.state / "previews" / f"{source.digest}.preview"
        asked, decision = folder.ledger.get(f"decision:{source.key}") or ("", {})
        if asked != question or ("warp" in decision and not preview.exists()):
            decision = None
        companions = {} if settings.dry_run or settings.only_changed else family.companions
        digests = {
            suffix: cached_digest(folder.ledger, path) for suffix, path in companions.items()
        }
        recipe = key_of(question, digests, settings.only_changed)
        is_written = (folder.entry(source) or {}).get("recipe") == recipe
        return Job(
            family, source, angle, preview, folder.scratch(), question, recipe, decision, is_written
        )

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
        folder, earlier = self._folder, self._folder.entry(job.source)
        if job.error:  # a copy must not displace what an earlier run could make
            if earlier or not job.files:
                raise job.error
            folder.publish(job.source, job.files)
            raise SemlineError(f"{job.error}; copied as it is")
        assert job.decision is not None
        folder.ledger.put(f"decision:{job.source.key}", [job.question, job.decision])
        if self._settings.dry_run:
            return None
        is_turned = job.decision["row"]["levelled"]
        if job.files:
            folder.publish(job.source, job.files, recipe=job.recipe, is_turned=is_turned)
        if earlier and earlier.get("is_turned") and not is_turned:
            self._withdraw_turn(job, earlier)
        entry = folder.entry(job.source) if job.files or job.is_written else None
        return str(folder.path / (entry["stem"] + entry["suffixes"][0])) if entry else None

    def _withdraw_turn(self, job: Job, earlier: dict[str, Any]) -> None:
        """A turn that was taken back leaves no turned file, and no second copy of the original."""
        turned, *others = earlier["suffixes"]
        stale = [turned, *(s for s in others if job.files and s.startswith(".original."))]
        for suffix in stale:
            if suffix not in job.files:
                self._folder.withdraw(job.source, earlier["stem"] + suffix)

    def _conclude(self, job: Job) -> Row:
        output = self._publish(job)
        assert job.decision is not None
        companions = list(job.family.companions.values())
        row = {"image": job.family.photo.path, **job.decision["row"], "output": output}
        return row | ({"companions": companions} if companions else {})

    def outcomes(self) -> Generator[Row | SemlineError, None, None]:
        """Each photo's row, or why it failed. The page is written after the last."""
        finished = ordered_map(attempt(_work), self._tasks(), self._model.threads)
        with self._folder as folder, closing(finished):
            for photo, job in zip(self._photos, finished, strict=True):
                outcome = job if isinstance(job, SemlineError) else attempt(self._conclude)(job)
                if isinstance(outcome, SemlineError):
                    self._review.add_failure(photo, outcome)
                    self.counts["failed"] += 1
                elif isinstance(job, Job):
                    self._review.add(job)
                    self.counts["turned" if outcome["levelled"] else "left alone"] += 1
                yield outcome
            if self.families:
                self.page = self._review.publish(folder)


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

    angles: one tilt for all photos, or tilts by file name. `out` remembers them, until a photo is
    given None or `forget_angles` is set.
    only_changed: write just the turned photos.
    See `plan_level` for the rest.
    """
    if detector is None:
        model = Model(locate_model("default"), None, default_threads(), lambda: semline.Detector())
    else:
        model = Model(detector.path, detector.threshold, detector.threads, lambda: detector)
    settings = Settings(crop, rule, upright, only_changed, dry_run)
    run = LevelRun(as_paths(paths), Path(out), model, settings, angles, forget_angles)
    yield from run.outcomes()

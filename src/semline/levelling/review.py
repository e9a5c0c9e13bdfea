"""The page on which a person checks a run's decisions, and corrects them."""

import base64
import json
import shlex
from collections import Counter
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError
from semline.core.files import write_text
from semline.core.model_files import SHIPPED
from semline.levelling.jobs import Job, Model, Settings
from semline.levelling.own_angles import printable
from semline.outputs.folder import OutputFolder
from semline.outputs.sources import SourcePhoto, key_of
from semline.photos.listing import Photo, folded

_PAGE = SourcePhoto(Photo("contact-sheet.html", "contact-sheet.html"), "", "review page")
_MAX_EMBEDDED = 200  # so that the page can be sent on by itself; more would make it slow to open


class Review:
    def __init__(self, paths: list[Path], model: Model, settings: Settings) -> None:
        self._paths, self._model, self._settings = paths, model, settings
        self._cards: list[tuple[Photo, dict[str, Any]]] = []

    def add_failure(self, photo: Photo, error: SemlineError) -> None:
        self._cards.append((photo, {"failed": True, "reason": printable(str(error))}))

    def add(self, job: Job) -> None:
        decision = job.decision or {}
        card = {key: value for key, value in decision.items() if key not in ("row", "orientation")}
        card |= decision["row"] | {"identity": job.source.identity, "own": job.angle is not None}
        card["key"] = job.source.key  # under which the page of release 0.4.0 stored its decision
        if job.preview.exists():
            card["preview"] = job.preview.name
        self._cards.append((job.family.photo, card))

    def _command(self, out: Path) -> str:
        """The real run, with the settings that shape what the page shows."""
        model, settings = self._model, self._settings
        name = model.path.stem if model.path.parent == SHIPPED else model.path
        words = ["semline", "level", *self._paths, "--out", out]
        for option, value, default in (
            ("--model", name, "default"),
            ("--threshold", model.threshold, None),
            ("--crop", settings.crop, "largest"),
            ("--rule", settings.rule, "careful"),
        ):
            words += [option, value] * (value != default)
        words += ["--upright"] * settings.upright + ["--only-changed"] * settings.only_changed
        return printable(shlex.join(map(str, [*words, "--angles", "angles.csv"])))

    def _named_cards(self) -> list[dict[str, Any]]:
        """Each with a name by which `--angles` finds that photo alone."""
        uses = Counter(folded(name) for p, _ in self._cards for name in {p.relative, p.path})
        named = []
        for photo, card in self._cards:
            is_unique = photo.relative and uses[folded(photo.relative)] == 1
            named.append(card | {"name": printable(photo.relative if is_unique else photo.path)})
        return named

    def _render(self, cards: list[dict[str, Any]], folder: OutputFolder, edition: str) -> str:
        from semline.core.pages import render

        for card in (card for card in cards if "preview" in card):
            preview = folder.state / "previews" / card["preview"]
            if len(cards) <= _MAX_EMBEDDED:
                content = base64.b64encode(preview.read_bytes()).decode()
                card["preview"] = f"data:image/jpeg;base64,{content}"
            else:
                card["preview"] = preview.relative_to(folder.path).as_posix()
        run = {"cards": cards, "isDryRun": self._settings.dry_run, "edition": edition}
        return render(
            "contact_sheet.html",
            run=json.dumps(run, separators=(",", ":"), ensure_ascii=False),
            command=self._command(folder.path),
            dry_run=self._settings.dry_run,
        )

    @staticmethod
    def withdraw(folder: OutputFolder) -> None:
        if entry := folder.last_entry(_PAGE):
            folder.withdraw(_PAGE, [f"{entry['stem']}.html"])

    def publish(self, folder: OutputFolder) -> Path:
        cards = self._named_cards()
        command = self._command(folder.path)
        recipe = key_of(json.dumps(cards, sort_keys=True), command, self._settings.dry_run)
        entry = folder.entry(_PAGE)
        if entry and entry["recipe"] == recipe:
            return folder.path / f"{entry['stem']}.html"
        # Tells decisions made on this page from those made before its run, even if an older page
        # showed the same.
        edition = key_of(recipe, entry and entry["recipe"])
        with folder.writing(_PAGE, scratch := folder.scratch()):
            write_text(scratch, self._render(cards, folder, edition))
        return Path(f"{folder.publish(_PAGE, {'.html': scratch}, recipe=recipe)}.html")

"""The small copies of photos that the review page shows."""

from PIL import Image

from semline.core.files import write_bytes
from semline.levelling.jobs import Job
from semline.photos.drawing import to_jpeg
from semline.photos.reading import Picture

_QUALITY = 75


def write_preview(job: Job, picture: Picture) -> None:
    if not job.preview.exists():
        write_bytes(job.preview, to_jpeg(Image.fromarray(picture.pixels), _QUALITY))

"""Make the README's picture with the default model: `python docs/pictures.py`."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageOps
from sklearn.datasets import load_sample_image

import semline

TILE, GAP, TILT = (420, 280), 8, 5

photo, detector = load_sample_image("china.jpg"), semline.Detector()
roll = semline.find_horizon(photo, detector).angle
tilted = semline.plan_level(photo, detector, angle=roll - TILT).preview()
plan = semline.plan_level(tilted, detector)
tiles = {
    "semline detect": detector.detect(photo).draw(),
    f"tilted by {TILT}°": tilted,
    f"semline level: turned by {plan.to_row()['angle']:.1f}°": plan.preview(),
}
sheet = Image.new("RGB", (3 * TILE[0] + 2 * GAP, TILE[1] + 28), "white")
for column, (caption, picture) in enumerate(tiles.items()):
    left = column * (TILE[0] + GAP)
    sheet.paste(ImageOps.fit(picture, TILE), (left, 0))
    ImageDraw.Draw(sheet).text((left, TILE[1] + 4), caption, "black", font_size=17)
sheet.save(Path(__file__).parent / "images/example.jpg", quality=85)

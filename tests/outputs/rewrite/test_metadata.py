"""A turned photo holds all that its original did."""

import hashlib
import io
import re
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import pytest
from libraries import (
    CLIP,
    MARK,
    camera_exif,
    chunk,
    contents,
    directory,
    encoded,
    exiftool,
    mark_in,
    marked,
    packet,
    put,
    raw_tiff,
    segment,
    tags_of,
    with_attached,
    with_segments,
    xmp_segment,
)
from PIL import Image, ImageCms, ImageOps

from semline import Levelling, SemlineError, level_photos, plan_level
from semline.outputs.rewrite.metadata import nclx
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.opening import CannotTurn, encode_checked, open_container, parsing
from semline.outputs.rewrite.png import SIGNATURE, read_chunks
from semline.photos.heif_items import read_items
from semline.photos.opening import decoding
from semline.photos.reading import read_picture

# What a turn is meant to change, and what only describes how the pixels are stored.
CHANGES = re.compile(
    r"Orientation|Image(Width|Height)|Thumbnail|Region|SubjectArea|MPImage|ItemLength|Strip"
    r"|FocalLengthIn35mm|QuickTime|Meta:|FileType|MIMEType"
)
UNDO = {1: None, 2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}  # Pillow's transposition for each


@pytest.fixture
def level(detector):
    def turn(name, content, angle=6):
        (row,) = level_photos(put(f"in/{name}", content), "out", detector, angles=angle)
        assert row["levelled"], row
        return Path(row["output"]), row["dropped"]

    return turn


def lost(before, after):
    return {t: v for t, v in before.items() if after.get(t) != v and not CHANGES.search(t)}


def stored_for(orientation):
    return marked() if orientation == 1 else marked().transpose(UNDO[orientation])


def regions_at(x, y, size):
    return f"""<mwg-rs:Regions rdf:parseType="Resource">
      <mwg-rs:AppliedToDimensions stDim:w="{size[0]}" stDim:h='{size[1]}' stDim:unit="pixel"/>
      <mwg-rs:RegionList><rdf:Bag>
        <rdf:li><rdf:Description mwg-rs:Name="Cropped">
          <mwg-rs:Area stArea:x="0.002" stArea:y="0.002" stArea:w="0.002" stArea:h="0.002"/>
        </rdf:Description></rdf:li>
        <rdf:li rdf:parseType="Resource"><mwg-rs:Name>Red</mwg-rs:Name>
          <mwg-rs:Area rdf:parseType="Resource"><stArea:x>{x}</stArea:x><stArea:y>{y}</stArea:y>
          <stArea:w>{16 / size[0]}</stArea:w><stArea:h>{16 / size[1]}</stArea:h></mwg-rs:Area>
        </rdf:li></rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>
      <MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>
        <rdf:li MPReg:Rectangle="{x - 0.02}, {y - 0.02}, 0.04, 0.04"/>
      </rdf:Bag></MPRI:Regions></MP:RegionInfo>
      <Iptc4xmpExt:ImageRegion><rdf:Bag><rdf:li rdf:parseType="Resource">
        <Iptc4xmpExt:RegionBoundary Iptc4xmpExt:rbShape="circle" Iptc4xmpExt:rbUnit="pixel"
          Iptc4xmpExt:rbX="{x * size[0]}" Iptc4xmpExt:rbY="{y * size[1]}" Iptc4xmpExt:rbRx="8"/>
      </rdf:li></rdf:Bag></Iptc4xmpExt:ImageRegion>"""


def extended_xmp(content):
    name = hashlib.md5(content).hexdigest().upper()
    head = b"http://ns.adobe.com/xmp/extension/\0" + name.encode() + struct.pack(">I", len(content))
    starts = range(0, len(content), 60000)
    parts = [
        segment(0xE1, head + struct.pack(">I", at) + content[at : at + 60000]) for at in starts
    ]
    return [xmp_segment(packet(f'xmpNote:HasExtendedXMP="{name}"')), *parts]


def camera_jpeg(orientation=1):
    stored = stored_for(orientation)
    caption = b"\x1c\x02\x78\0\x06A gull"
    iptc = b"Photoshop 3.0\08BIM\x04\x04\0\0" + struct.pack(">I", len(caption)) + caption + b"\0"
    return with_segments(
        encoded(stored, quality=95, comment="A note"),
        segment(0xE1, b"Exif\0\0" + camera_exif(stored, orientation)),
        segment(0xED, iptc),
        segment(0xEA, b"UNICODE\0A remark\0\xff\xd9"),
    )


def ultra_hdr():
    gain_map = with_segments(encoded(marked(120, 80)), xmp_segment(packet('hdrgm:Version="1.0"')))
    items = "".join(
        f'<rdf:li rdf:parseType="Resource"><Container:Item Item:Length="{len(part)}"/></rdf:li>'
        for part in (gain_map, CLIP)
    )
    listing = f"<Container:Directory><rdf:Seq>{items}</rdf:Seq></Container:Directory>"
    main = with_segments(encoded(marked()), xmp_segment(packet('GCamera:MotionPhoto="1"', listing)))
    return with_attached(main, gain_map, rest=CLIP)


def annotated_png():
    plain, exif = encoded(marked().transpose(UNDO[6]), "PNG"), camera_exif(marked(), 6)
    xmp = b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(
        packet('tiff:Orientation="6" dc:format="x"')
    )
    early = [chunk(b"cICP", b"\x09\x10\0\1"), chunk(b"eXIf", exif), chunk(b"iTXt", xmp)]
    late = [chunk(b"tEXt", b"Copyright\0A studio"), chunk(b"prVt", b"private")]
    return b"".join([plain[:33], *early, plain[33:-12], *late, plain[-12:], b"trailing"])


def test_a_cameras_jpeg_loses_no_tag_and_gets_a_new_thumbnail(level):
    output, dropped = level("a.jpg", camera_jpeg(6))
    before, after = tags_of("in/a.jpg", output)
    assert (before["Canon:CanonImageType"], before["IPTC:Caption-Abstract"]) == (
        "IMG:A maker",
        "A gull",
    )
    assert not lost(before, after) and not dropped and b"A remark" in output.read_bytes()
    picture = Image.open(output)
    assert after["IFD0:Orientation"] == 1 and after["IFD0:Copyright"] == "© Jörg 写真"
    assert (after["ExifIFD:ExifImageWidth"], after["ExifIFD:ExifImageHeight"]) == picture.size
    thumbnail = Image.open(io.BytesIO(exiftool("-b", "-ThumbnailImage", output)))
    assert mark_in(thumbnail) == pytest.approx(mark_in(picture), abs=0.01)


def test_an_orientation_that_was_not_applied_is_not_reset(level):
    odd_header = camera_jpeg(3).replace(b"Exif\0\0", b"Exif\0\xff")
    output, _ = level("a.jpg", odd_header)
    is_upside_down = mark_in(Image.open(output))[1] > 0.5
    assert tags_of(output)[0]["IFD0:Orientation"] == (3 if is_upside_down else 1)


def test_regions_follow_their_subject_under_every_orientation(level):
    outputs = []
    for orientation in UNDO:
        stored = stored_for(orientation)
        xmp = packet(f'tiff:Orientation="{orientation}"', regions_at(*mark_in(stored), stored.size))
        jpeg = with_segments(camera_jpeg(orientation), xmp_segment(xmp))
        output, dropped = level(f"{orientation}.jpg", jpeg)
        assert dropped == ["a region outside the crop"]
        assert output.with_suffix(".original.jpg").read_bytes() == jpeg
        outputs.append(output)
    for output, tags in zip(outputs, tags_of(*outputs), strict=True):
        picture, tags = (
            Image.open(output),
            {tag.split(":")[1]: value for tag, value in tags.items()},
        )
        left, top, width, height = map(float, tags["RegionRectangle"].split(","))
        circle = tags["ImageRegionBoundaryX"], tags["ImageRegionBoundaryY"]
        for centre in (
            (tags["RegionAreaX"], tags["RegionAreaY"]),
            (left + width / 2, top + height / 2),
            np.divide(circle, picture.size),
        ):
            assert centre == pytest.approx(mark_in(picture), abs=0.006)
        assert mark_in(picture) != pytest.approx(MARK, abs=0.01) and tags["RegionName"] == "Red"
        assert tags["RegionAreaW"] * picture.width == pytest.approx(16, abs=0.01)
        assert (tags["RegionAppliedToDimensionsW"], tags["Orientation"]) == (picture.width, 1)


def test_regions_and_gain_maps_follow_a_change_of_perspective(level, monkeypatch):
    keystone = np.array([[0.8, 0.15, 15], [0, 1, 10], [0, 0.0012, 1]])
    monkeypatch.setattr(Levelling, "warp", lambda *_: (keystone, 220, 150))
    stored = stored_for(8)
    xmp = xmp_segment(packet("", regions_at(*mark_in(stored), stored.size)))
    output, _ = level("a.jpg", with_attached(with_segments(camera_jpeg(8), xmp), encoded(stored)))
    (tags,), mark = tags_of(output), mark_in(Image.open(output))
    x, y, scale = np.linalg.solve(keystone, [MARK[0] * 240, MARK[1] * 160, 1])
    assert mark == pytest.approx((x / scale / 220, y / scale / 150), abs=0.005)
    assert [tags[f"XMP-mwg-rs:RegionArea{axis}"] for axis in "XY"] == pytest.approx(mark, abs=0.005)
    gain_map = Image.open(io.BytesIO(exiftool("-b", "-MPImage2", output)))
    assert mark_in(gain_map) == pytest.approx(mark, abs=0.005)


def test_extended_xmp_is_patched_and_renamed(level):
    caption = f"<dc:source>{'long ' * 30000}end</dc:source>"
    parts = extended_xmp(packet('exif:PixelXDimension="240"', caption))
    output, _ = level("a.jpg", with_segments(encoded(marked()), *parts))
    before, after = tags_of("in/a.jpg", output)
    assert lost(before, after).keys() == {"XMP-xmpNote:HasExtendedXMP"}
    assert after["XMP-exif:ExifImageWidth"] == Image.open(output).width


def test_a_gain_map_is_turned_and_a_clip_stays_attached(level):
    output, dropped = level("a.jpg", ultra_hdr())
    content, gain_map = output.read_bytes(), exiftool("-b", "-MPImage2", output)
    assert content.endswith(gain_map + CLIP) and b"hdrgm:Version" in gain_map and not dropped
    assert re.findall(rb'Length="(\d+)"', content) == [b"%d" % len(gain_map), b"%d" % len(CLIP)]
    marks = [mark_in(Image.open(io.BytesIO(jpeg))) for jpeg in (content, gain_map)]
    assert marks[0] == pytest.approx(marks[1], abs=0.01)


@pytest.mark.parametrize("preview_size", [(120, 80), (160, 90)])
def test_what_a_maker_note_may_point_at_stays_in_its_place(level, preview_size):
    preview = encoded(ImageOps.pad(marked(), preview_size), quality=90)
    original = with_attached(camera_jpeg(), preview, kind=0x10001, rest=b"the maker's own")
    output, dropped = level("a.jpg", original)
    content, start = output.read_bytes(), original.index(preview)
    assert len(content) == len(original) and content.endswith(b"the maker's own")
    assert dropped == ["the alignment of the data after the picture"]
    marks = [mark_in(Image.open(io.BytesIO(jpeg))) for jpeg in (content, content[start:])]
    assert marks[0] == pytest.approx(marks[1], abs=0.01)


def test_a_png_keeps_every_chunk(level):
    output, _ = level("a.png", annotated_png())
    before, after = tags_of("in/a.png", output)
    assert not lost(before, after) and after["PNG-cICP:TransferCharacteristics"] == 16
    assert (after["IFD0:Orientation"], after["XMP-tiff:Orientation"]) == (1, 1)
    assert chunk(b"prVt", b"private") in output.read_bytes()
    assert output.read_bytes().endswith(b"trailing")


def test_webp_and_avif_keep_their_exif_bytes(level):
    xmp, exif = packet('dc:format="x"'), camera_exif(marked())
    stand_in = b"MM\0*\0\0\0\x08".ljust(len(exif), b"\0")  # or Pillow would rebuild it
    avif = encoded(marked(), "AVIF", exif=stand_in, xmp=xmp).replace(stand_in, exif)
    avif = re.sub(b"colrnclx....", b"colrnclx\0\x09\0\x10", avif, flags=re.DOTALL)
    outputs = [
        level("a.avif", avif)[0],
        level("b.webp", encoded(marked(), "WEBP", exif=exif, xmp=xmp))[0],
    ]
    tags = tags_of("in/a.avif", "in/b.webp", *outputs)
    for before, after in zip(tags[:2], tags[2:], strict=True):
        assert not lost(before, after) and after["Canon:CanonImageType"] == "IMG:A maker"
    assert tags[2]["QuickTime:TransferCharacteristics"] == 16


@pytest.mark.parametrize(
    ("mode", "kind", "options", "tolerance"),
    [
        ("RGB", "JPEG", {"quality": 98}, 1.5),
        ("RGB", "JPEG", {"quality": 98, "subsampling": 1}, 1.5),
        ("RGB", "JPEG", {"quality": 98, "keep_rgb": True, "progressive": True}, 1.5),
        ("L", "JPEG", {"quality": 98}, 1),
        ("CMYK", "JPEG", {"quality": 98}, 1.5),
        ("RGB", "WEBP", {"lossless": True, "icc_profile": bytes(9000)}, 0.05),
        ("P", "PNG", {}, 0.05),
        ("LA", "PNG", {}, 0.05),
        ("RGB", "TIFF", {"big_tiff": True}, 0.05),
        ("CMYK", "TIFF", {"compression": "tiff_lzw"}, 0.05),
        ("RGB", "GIF", {"comment": "A note"}, 3),
        ("RGB", "BMP", {}, 0.05),
        ("L", "PPM", {}, 0.05),
    ],
)
def test_the_pixels_are_those_of_the_plan(level, detector, mode, kind, options, tolerance):
    """Large enough for several tiles and bands."""
    output, dropped = level(f"a.{kind}", encoded(marked(660, 330).convert(mode), kind, **options))
    upright = read_picture(f"in/a.{kind}", 700).pixels
    expected = plan_level(upright, detector, angle=6).apply(upright)
    assert np.abs(read_picture(output, 700).pixels - expected.astype(int)).mean() < tolerance
    assert not dropped and Image.open(output).format == kind
    assert (b"A note" in output.read_bytes()) == ("comment" in options)


def test_alpha_is_interpolated_as_what_it_is(level):
    samples = np.zeros((60, 90, 4), np.uint8)
    samples[:, :45], samples[:, 45:] = [0, 255, 0, 0], [200, 0, 0, 255]
    straight = np.array(Image.open(level("a.png", encoded(Image.fromarray(samples), "PNG"))[0]))
    assert straight[straight[..., 3] > 0, 1].max() == 0  # no unseen green bleeds in
    samples[:] = [100, 50, 0, 128]
    output, _ = level("b.tif", raw_tiff(samples, extra=[(338, 3, 1, 1)]))
    assert (
        Image.open(output).tag_v2[338] == (1,)
        and bytes([100, 50, 0, 128]) * 70 in output.read_bytes()
    )


def test_lab_stays_lab_where_its_signed_values_change_sign(level):
    samples = np.full((60, 90, 3), [128, 2, 2], np.uint8)
    samples[:, 45:, 1] = 256 - 2
    turned = Image.open(level("a.tif", raw_tiff(samples, photometric=8))[0])
    assert turned.mode == "LAB" and np.abs(np.array(turned)[..., 1].view(np.int8)).max() <= 3


def test_deep_cmyk_and_a_tiffs_thumbnail_are_turned(level):
    inks = np.full((60, 90, 4), [1001, 20002, 60003, 404], np.uint16)
    assert inks[0, :70].tobytes() in level("a.tif", raw_tiff(inks, photometric=5))[0].read_bytes()
    tiff = raw_tiff(np.array(marked()), thumbnail=np.array(marked(120, 80)))
    turned = Image.open(level("b.tif", tiff)[0])
    mark = mark_in(turned)
    turned.seek(1)
    assert turned.width < 120 and mark_in(turned) == pytest.approx(mark, abs=0.01)


def test_what_cannot_be_turned_is_copied_with_the_reason(detector):
    jpeg, pixels = encoded(marked()), np.array(marked())
    sphere = with_segments(jpeg, xmp_segment(packet('GPano:ProjectionType="equirectangular"')))
    files = {
        "sphere.jpg": (sphere, "360"),
        "stereo.jpg": (with_attached(jpeg, jpeg, kind=0x20002), "frames"),
        "film.gif": (
            encoded(marked(), "GIF", save_all=True, append_images=[marked().rotate(9)]),
            "frames",
        ),
        "pages.tif": (
            encoded(marked(), "TIFF", save_all=True, append_images=[marked(90, 60)]),
            "frames",
        ),
        "map.tif": (raw_tiff(pixels, extra=[(33550, 4, 1, 1)]), "map"),
        "renamed.tif": (raw_tiff(pixels, extra=[(50706, 1, 4, 1)]), "RAW"),
        "lone.NEF": (b"only a developer knows", "RAW"),
    }
    for name, (content, _) in files.items():
        put(f"in/{name}", content)
    for row in level_photos("in", "out", detector, angles=5):
        assert not row["levelled"] and files[Path(row["image"]).name][1] in row["reason"]
    assert contents("out") == contents("in")


def test_the_profile_for_an_nclx_tag_has_its_primaries():
    red, srgb = Image.new("RGB", (1, 1), (200, 60, 40)), ImageCms.createProfile("sRGB")
    seen = [ImageCms.profileToProfile(red, io.BytesIO(nclx.icc_profile(p)), srgb) for p in (1, 12)]
    assert seen[0].getpixel((0, 0)) == pytest.approx((200, 60, 40), abs=1)
    assert seen[1].getpixel((0, 0)) == pytest.approx((217, 42, 23), abs=2)


@pytest.mark.parametrize("curve", [nclx.PQ, nclx.HLG])
def test_hdrs_grey_card_becomes_middle_grey(curve):
    """ITU-R BT.2408 puts it at 38% of either signal, or 26 cd/m2."""
    pixels = np.full((1, 1, 3), round(0.38 * 65535), np.uint16)
    assert nclx.hdr_to_srgb(pixels, 9, curve).ravel().tolist() == pytest.approx([100] * 3, abs=3)


def test_real_files_lose_nothing_that_is_not_named(shared, detector):
    rows = list(
        level_photos([shared / "cases", shared / "data/formats/heif"], "out", detector, angles=4)
    )
    rows = [row for row in rows if row["levelled"]]
    tags = tags_of(*(row[key] for row in rows for key in ("image", "output")))
    for row, before, after in zip(rows, tags[::2], tags[1::2], strict=True):
        assert not [tag for tag in lost(before, after) if "2:" not in tag], row  # 2: of a thumbnail
    assert {Path(row["image"]).name: row["dropped"] for row in rows if row["dropped"]} == {
        "depth.jpg": ["the depth map's alignment"],
        "pq10.hif": ["10 bits", "HDR"],
        "RGB_10__128x128.heif": ["10 bits"],
        "RGBA_8__128x128.heif": ["transparency"],
    }
    kept = "hdr-colour-lost/pq10.hif"
    assert Path("out", kept).read_bytes() == (shared / "cases" / kept).read_bytes()


def fuzzed_samples():
    small, xmp = marked(48, 32), packet("", regions_at(0.4, 0.4, (48, 32)))
    yield with_segments(camera_jpeg(), *extended_xmp(xmp))
    yield ultra_hdr()
    yield annotated_png()
    yield encoded(small, "WEBP", exif=camera_exif(small), xmp=xmp)
    yield encoded(small, "AVIF", exif=b"Exif\0\0II*\0\x08\0\0\0" + directory([]), xmp=xmp, speed=10)
    yield encoded(small, "GIF", comment="A note")
    yield encoded(small, "TIFF", big_tiff=True)
    yield raw_tiff(np.array(marked(12, 8)), thumbnail=np.array(marked(6, 4)))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_file_is_refused_or_turned_whole(seed):
    sample, rng = list(fuzzed_samples())[seed], np.random.default_rng(seed)
    turned = 0
    for _ in range(60):
        content = bytearray(sample)
        for place in rng.integers(0, rng.choice([200, 1500, len(sample)]), 3) % len(sample):
            content[place] = rng.choice([0, 1, 255, rng.integers(256)])
        if sample.startswith(SIGNATURE):  # or its checksums would stop nearly all damage
            content = SIGNATURE + b"".join(chunk(*found) for found in read_chunks(bytes(content)))
        with suppress(ValueError, LookupError):
            read_items(bytes(content))
        try:
            picture = read_picture(put("damaged", content), 64)
        except SemlineError:
            continue
        size = max(1, picture.width - 2), max(1, picture.height - 2)
        preview = encoded(Image.fromarray(picture.pixels))
        turn = Turn(np.eye(3), size, (picture.width, picture.height), picture.orientation, preview)
        with suppress(SemlineError, CannotTurn, cv2.error), decoding("damaged"):
            container = open_container(Path("damaged"))
            with parsing():
                container.patch(turn)
            put("turned", encode_checked(container, turn))
        if Path("turned").exists():
            result = read_picture("turned", 64)
            assert (result.width, result.height) == size
            Path("turned").unlink()
            turned += 1
    assert turned

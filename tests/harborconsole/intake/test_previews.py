import io
import subprocess
import sys

import pytest
from PIL import ExifTags, Image

from harborconsole.intake import files
from tests.support.site import ROOT

WHITE, GREY, RED = (255, 255, 255), (128, 128, 128), (255, 0, 0)


def preview(picture, image_format, **options):
    content = io.BytesIO()
    picture.save(content, image_format, **options)
    drawn = Image.open(io.BytesIO(files.open_and_preview(content.getvalue(), files.content_type_of(content))))
    assert drawn.format == "JPEG"
    return drawn.convert("RGB")


@pytest.mark.parametrize("side", [40, 2000])
@pytest.mark.parametrize(
    ("mode", "colour", "image_format", "options", "shown"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", {}, WHITE),
        ("RGBA", (0, 0, 0, 127), "PNG", {}, GREY),
        ("RGBA", (0, 0, 0, 0), "WEBP", {}, WHITE),
        ("RGBA", (0, 0, 0, 0), "HEIF", {}, WHITE),
        ("LA", (0, 0), "PNG", {}, WHITE),
        ("P", 0, "PNG", {"transparency": 0}, WHITE),
        ("I;16", 0x8080, "PNG", {}, GREY),
        ("I;16", 0x8080, "HEIF", {}, GREY),
        ("I;16", 0, "PNG", {"transparency": 0}, WHITE),
        ("CMYK", (0, 0, 0, 0), "JPEG", {}, WHITE),
        ("RGB", RED, "JPEG", {}, RED),
    ],
)
def test_a_preview_looks_as_the_picture_does_on_paper(mode, colour, image_format, options, shown, side):
    drawn = preview(Image.new(mode, (side, 40), colour), image_format, **options)

    assert drawn.getpixel((5, 5)) == pytest.approx(shown, abs=4)
    assert drawn.width == min(side, 900)


@pytest.mark.parametrize("image_format", ["JPEG", "HEIF"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(image_format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Imogen"
    drawn = preview(Image.new("RGB", (80, 40)), image_format, exif=exif.tobytes())

    assert (drawn.size, dict(drawn.getexif())) == ((40, 80), {})


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_a_webp_at_the_pixel_limit_is_not_held_in_memory(tmp_path):
    Image.new("RGB", (8000, 8000), RED).save(tmp_path / "huge.webp", method=0)
    program = (
        "import sys; from harborconsole.intake import files; file = open(sys.argv[1], 'rb');"
        "kind = files.content_type_of(file); file.seek(0); files.open_and_preview(file.read(), kind);"
        "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"
    )
    kilobytes = subprocess.check_output([sys.executable, "-c", program, tmp_path / "huge.webp"], cwd=ROOT)

    assert int(kilobytes) < 200_000

"""Draw a picture as a small JPEG."""

import io

import pyvips
from PIL import Image

SIDE = 900

# Each file is drawn once, so a cache would only hold on to its memory.
pyvips.cache_set_max(0)
pyvips.block_untrusted_set(True)


def of_file(content: bytes) -> bytes:
    """For JPEG, PNG and WebP. libvips shrinks a picture as it reads it, where Pillow holds a WebP four times over."""
    small = pyvips.Image.thumbnail_buffer(content, SIDE, size="down", option_string="fail_on=error").colourspace("srgb")
    # JPEG has no transparency, and what lies under a transparent pixel is mostly black.
    opaque = small.flatten(background=255) if small.hasalpha() else small
    return bytes(opaque.jpegsave_buffer(Q=80, keep="none"))


def of_picture(picture: Image.Image) -> bytes:
    """For what the libvips on PyPI does not read: HEIC, and a page of a PDF."""
    picture.thumbnail((SIDE, SIDE))
    small = io.BytesIO()
    picture.save(small, "PNG", compress_level=0)
    return of_file(small.getvalue())

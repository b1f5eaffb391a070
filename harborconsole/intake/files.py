"""What a file is, told by its content, and whether it opens."""

import io
import threading
from typing import IO

import pillow_heif
import pypdf
import pypdfium2
from PIL import Image

from harborconsole.core.errors import TooLargeError
from harborconsole.intake import previews

MAX_BYTES = 25 * 1024 * 1024
MAX_PIXELS = 64_000_000
PDF = "application/pdf"
_HEIC = "image/heic"
EXTENSIONS = {"image/jpeg": ".jpg", "image/png": ".png", "image/webp": ".webp", _HEIC: ".heic", PDF: ".pdf"}

EMPTY = "The file is empty. Please choose it again and upload it."
UNSUPPORTED = "This kind of file can't be used. Please send a JPEG, PNG, HEIC or WebP picture, or a PDF."
DAMAGED = "The file is damaged or was cut off. Please upload it again."
PROTECTED = "The PDF needs a password. Please send a copy without one."

_PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
_HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
# PDFium is not thread-safe.
_pdfium = threading.Lock()

pillow_heif.register_heif_opener()


class UnusableError(Exception):
    """The message is for the customer."""


def content_type_of(file: IO[bytes]) -> str:
    """Reads the header alone, so it is quick however large the file is."""
    file.seek(0)
    head = file.read(1024)
    if not head:
        raise UnusableError(EMPTY)
    signatures = {
        "image/jpeg": head.startswith(b"\xff\xd8\xff"),
        "image/png": head.startswith(b"\x89PNG\r\n\x1a\n"),
        "image/webp": head.startswith(b"RIFF") and head[8:12] == b"WEBP",
        _HEIC: head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS,
        PDF: b"%PDF-" in head,
    }
    content_type = next((name for name, matches in signatures.items() if matches), None)
    if content_type is None:
        raise UnusableError(UNSUPPORTED)
    if content_type != PDF:
        _require_few_enough_pixels(file)
    return content_type


def _require_few_enough_pixels(file: IO[bytes]) -> None:
    too_large = TooLargeError(
        "file", f"The picture has more than {MAX_PIXELS // 1_000_000} megapixels. Please send a smaller one."
    )
    try:
        width, height = Image.open(file, formats=_PICTURE_FORMATS).size
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnusableError(DAMAGED) from error
    if width * height > MAX_PIXELS:
        raise too_large


def open_and_preview(content: bytes, content_type: str) -> bytes:
    """Open the whole file, and draw it or its first page as a small JPEG. Staff see that, never the file as a page."""
    try:
        if content_type == PDF:
            return previews.of_picture(_first_page(content))
        if content_type == _HEIC:
            return previews.of_picture(Image.open(io.BytesIO(content), formats=["HEIF"]))
        return previews.of_file(content)
    except UnusableError:
        raise
    except Exception as error:  # The decoders raise errors of many types on damaged input.
        raise UnusableError(DAMAGED) from error


def _first_page(content: bytes) -> Image.Image:
    reader = pypdf.PdfReader(io.BytesIO(content))
    # Many PDFs are encrypted only to forbid editing. Those open with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise UnusableError(PROTECTED)
    if not reader.pages:
        raise UnusableError(DAMAGED)
    with _pdfium, pypdfium2.PdfDocument(content) as document:
        page = document[0]
        picture: Image.Image = page.render(scale=previews.SIDE / max(page.get_size())).to_pil().copy()
        return picture

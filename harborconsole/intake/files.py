"""What a file is, told by its content, and whether it opens."""

import io
import threading
from typing import IO

import pillow_heif
import pypdf
import pypdfium2
from PIL import Image, ImageOps

from harborconsole.core.errors import TooLargeError

MAX_BYTES = 25 * 1024 * 1024
MAX_PIXELS = 64_000_000
PDF = "application/pdf"
EXTENSIONS = {"image/jpeg": ".jpg", "image/png": ".png", "image/webp": ".webp", "image/heic": ".heic", PDF: ".pdf"}

EMPTY = "The file is empty. Please choose it again and upload it."
UNSUPPORTED = "This kind of file can't be used. Please send a JPEG, PNG, HEIC or WebP picture, or a PDF."
DAMAGED = "The file is damaged or was cut off. Please upload it again."
PROTECTED = "The PDF needs a password. Please send a copy without one."

_PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
_HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_PREVIEW_SIDE = 900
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
        "image/heic": head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS,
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
        picture = _first_page(content) if content_type == PDF else _picture(content)
        picture.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
        preview = io.BytesIO()
        ImageOps.exif_transpose(picture).convert("RGB").save(preview, "JPEG", quality=80)
    except UnusableError:
        raise
    except Exception as error:  # The decoders raise errors of many types on damaged input.
        raise UnusableError(DAMAGED) from error
    return preview.getvalue()


def _picture(content: bytes) -> Image.Image:
    picture = Image.open(io.BytesIO(content), formats=_PICTURE_FORMATS)
    picture.draft("RGB", (_PREVIEW_SIDE, _PREVIEW_SIDE))
    picture.load()
    return picture


def _first_page(content: bytes) -> Image.Image:
    reader = pypdf.PdfReader(io.BytesIO(content))
    # Many PDFs are encrypted only to forbid editing. Those open with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise UnusableError(PROTECTED)
    if not reader.pages:
        raise UnusableError(DAMAGED)
    with _pdfium, pypdfium2.PdfDocument(content) as document:
        page = document[0]
        picture: Image.Image = page.render(scale=_PREVIEW_SIDE / max(page.get_size())).to_pil().copy()
        return picture

"""Real files of each kind."""

import io

import pillow_heif
import pypdf
from PIL import Image

pillow_heif.register_heif_opener()


def encoded(image_format, size=(320, 240)):
    buffer = io.BytesIO()
    Image.effect_noise(size, 60).convert("RGB").save(buffer, image_format)
    return buffer.getvalue()


def encrypted_pdf(password):
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(encoded("PDF"))), io.BytesIO()
    writer.encrypt(password, "the owner's password", algorithm="AES-256")
    writer.write(buffer)
    return buffer.getvalue()


def scanned_pdf(pages):
    buffer, page = io.BytesIO(), Image.effect_noise((320, 240), 60)
    page.save(buffer, "PDF", save_all=True, append_images=[page] * (pages - 1))
    return buffer.getvalue()


JPEG, PDF = encoded("JPEG"), encoded("PDF")

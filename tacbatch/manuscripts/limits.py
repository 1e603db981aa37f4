"""The largest input that is accepted. Each limit is well above what a 2,000-page textbook needs."""

from tacbatch.errors import BrokenArt, InputError

MB = 1_000_000

FILE_BYTES = 2_000 * MB
UNPACKED_BYTES = 4_000 * MB  # all the parts of a DOCX together
PART_BYTES = 300 * MB  # any one of them
PARTS = 100_000
PDF_PAGES = 10_000
PIXELS = 150_000_000  # one image: more than an A3 page at 800 dpi


def exceeded(what: str) -> InputError:
    return InputError(f"{what}, which is past the limit. Split the book into volumes.")


def check_pixels(width: int, height: int) -> None:
    if width * height > PIXELS:
        raise too_many_pixels()


def too_many_pixels() -> BrokenArt:
    return BrokenArt(f"Its image has more than {PIXELS:,} pixels, which is the limit. Supply a smaller copy.")

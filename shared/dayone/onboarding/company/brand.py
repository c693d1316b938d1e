"""The company's logo and colour, on the portal and in mail."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from dayone.durable import Input
from dayone.onboarding.company.texts import beside

MOST_KILOBYTES = 200  # It is in every mail.
_SUBTYPES = {
    b"\x89PNG\r\n\x1a\n": "png",
    b"\xff\xd8\xff": "jpeg",
    b"GIF8": "gif",
}  # Mail programs show no SVG.


class Logo(Input):
    """`subtype` is what follows `image/` in its type."""

    subtype: str
    data: bytes = Field(exclude=True, repr=False)
    path: Path = Field(exclude=True)


def _logo(given: object, info: ValidationInfo) -> Logo:
    path = beside(given, info, "a PNG, JPEG or GIF")
    if path.stat().st_size > MOST_KILOBYTES * 1024:
        raise ValueError(f"{given} is larger than {MOST_KILOBYTES} KB")
    data = path.read_bytes()
    if subtype := next((name for start, name in _SUBTYPES.items() if data.startswith(start)), None):
        return Logo(subtype=subtype, data=data, path=path)
    raise ValueError(f"{given} is not a PNG, JPEG or GIF, which is all that mail programs show")


def _colour(given: str) -> str:
    if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", given):
        raise ValueError('must be a colour such as "#0b5cad"')
    return given if len(given) == 7 else "#" + "".join(digit * 2 for digit in given[1:])


class Brand(Input):
    logo: Annotated[Logo, BeforeValidator(_logo, json_schema_input_type=str)] | None = Field(
        default=None, description="A PNG, JPEG or GIF, relative to the company file."
    )
    colour: Annotated[str, AfterValidator(_colour)] = "#0b5cad"

    def readable_on(self, background: str) -> str:
        """The colour, made just dark or light enough for text on that background, by WCAG's 4.5 to 1."""
        own, behind = bytes.fromhex(self.colour[1:]), _luminance(bytes.fromhex(background[1:]))
        towards = 0 if behind > 0.18 else 255
        for tenths in range(11):
            mixed = bytes(round(part + (towards - part) * tenths / 10) for part in own)
            darker, lighter = sorted((_luminance(mixed), behind))
            if (lighter + 0.05) / (darker + 0.05) >= 4.5:
                break
        return f"#{mixed.hex()}"


def _luminance(colour: bytes) -> float:
    linear = (
        one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in (n / 255 for n in colour)
    )
    return float(sum(weight * one for weight, one in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))

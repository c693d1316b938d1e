"""Mail carries the company's logo and colour."""

import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayone.errors import Misconfigured
from dayone.onboarding.company.brand import Brand, _luminance
from tests.support.rig import text_of

GIF = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


def branded(rig, logo, colour="#fc0"):
    (rig.folder / "logo.gif").write_bytes(logo)
    rig.edit_company("[reminders]", f'[brand]\nlogo = "logo.gif"\ncolour = "{colour}"\n\n[reminders]')


def test_the_logo_is_inside_the_mail_so_nothing_is_fetched(rig):
    branded(rig, GIF)
    rig.send("hire_created", language="nn")
    [mail] = rig.mails()
    [image] = [part for part in mail.walk() if part.get_content_maintype() == "image"]
    assert (image.get_content(), list(mail.iter_attachments())) == (GIF, [])
    assert f'src="cid:{image["Content-ID"].strip("<>")}"' in text_of(mail, "html")
    assert ("#ffcc00" in text_of(mail, "html"), mail["Subject"].split()[0]) == (True, "Velkommen")


@pytest.mark.parametrize(
    ("logo", "colour", "cause"),
    [
        (b"<svg/>", "#fc0", "brand.logo: logo.gif is not a PNG"),
        (GIF * 9000, "#fc0", "larger than 200 KB"),
        (GIF, "red;x", "brand.colour: must be a colour"),
        (GIF, "1fc0", "brand.colour: must be a colour"),
    ],
    ids=["svg", "large", "css", "no hash"],
)
def test_a_brand_that_mail_cannot_show_is_refused(rig, logo, colour, cause):
    branded(rig, logo, colour)
    with pytest.raises(Misconfigured, match=cause):
        rig.app.company()


@given(st.binary(min_size=3, max_size=3), st.sampled_from(["ffffff", "f3f5f7", "19212a"]))
def test_any_colour_is_made_readable(colour, background):
    shown = Brand(colour=f"#{colour.hex()}").readable_on(f"#{background}")
    darker, lighter = sorted(_luminance(bytes.fromhex(one)) for one in (shown[1:], background))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5

"""The words of a text, in English and Norwegian."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_COMMON = frozenset(
    """a about after all allowed also am an and any anyone anything are as at be been before but by can
    company could d day did do does don during each else feel feeling first for from get gets
    getting give go going got had handbook happen happens has have hello here hi how i if in into is
    it just know like ll long m many may me much must my need no not of often ok okay on or our out
    please policy possible re rule rules s say says shall should so some someone something t take
    tell than thanks that the their them then there these they this to up us use ve want was we were
    what when where which who whom why will with would you your
    actually anywhere bit couple ever fine going heard late maybe mentioned planning really soon sometimes
    somewhere still trying way wondering every expected help keep new one put see supposed two work
    egentlig gjerne hørte kanskje litt lurer rekker jobb jobbe
    alle av bare ble bli blir bruke bør da dag dagen de deg dem den denne dere deres det dette din
    dine ditt du eller en er et etter fra få får føler før første gjelder gjør gjøre ha han har hei
    hos hun hva hvem hvilke hvilken hvilket hvis hvor hvordan hvorfor håndboka håndboken ikke jeg
    kan lenge lov mange med meg men mi min mine mitt mulig mye må noe noen nå når ofte og også om
    opp oss på reglene regler seg selskapet sier sin skal skjer som så ta takk tar til trenger ut
    var ved vi vil vite vår være å
    """.split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return _WORD.findall(re.sub(r"\b(wi|e)-(?=\w)", r"\1", plain))  # Wi-Fi is wifi.


def telling(text: str) -> list[str]:
    """Those that say what it is about."""
    return [word for word in words(text) if word not in _COMMON]

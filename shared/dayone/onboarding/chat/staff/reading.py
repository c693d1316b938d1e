"""What code can tell of a message from staff, in English or Norwegian."""

import re
from collections.abc import Mapping
from typing import TypeVar

from dayone.onboarding.agents.chat_choices import Topic, Which
from dayone.onboarding.chat.staff import days

T = TypeVar("T")

_POLITE = (
    r"(?:(?:please|kindly|ok|yes|now|just|also|then|and|let's|go ahead|(?:can|could|would|will|kan) "
    r"(?:you|we|i|du|vi)|(?:i|we)(?: want| need| would like|'d like)(?: you)? to|vennligst),? )*"
)
_ORDER = (
    r"move|change|set|cancel|update(?! me| on)|add|onboard|start(?! date| time)|create|make|mark|skip|"
    r"postpone|push|delay|bring|reschedule|rename|correct|fix|switch|assign|give(?! me)|grant|approve|remove|"
    r"clear|delete|erase|withdraw|call off|send|resend|record|register|complete|close|retry|enable|disable|"
    r"reset|put|edit|replace|confirm|flytt|endre?|sett|avlys|kanseller|legg|slett|utsett|bytt|oppdater"
)
_ASKING = (
    r"who|whose|what|when|where|which|why|how|is|are|has|have|does|do|did|will|was|can|any\w*|show|list|tell|"
    r"give me|status|hvem|hva|når|hvor\w*|hvilke\w*|er|har|vis"
)
_MANY = (
    r"who|which|how many|any(one|body|thing)?|every(one|body)|hires|starters|people|list|"
    r"what('s| is| are)|hvem|hvilke|hvor mange|hva er|noen|^blocked|^blockers"
)
_WHICH: dict[Which, str] = {
    "blocked": r"block\w*|stuck|blokkert\w*",
    "at_risk": r"risk|behind|late|overdue|attention|i fare",
    "cancelled": r"cancell?ed|avlyst\w*",
    "unsigned": r"(not|\w+n't|yet to|needs? to|ikke)( \w+)? sign(ed|ert)?(?! in)|unsigned|"
    r"(waiting|chase|purre).*sign\w+",
    "no_laptop": r"(waiting|missing|no|not|without|\w+n't|needs?|mangler|venter)\b.*\b(laptops?|pc)",
    "not_ready": r"(not|\w+n't|ikke)( \w+)? (ready|klare?)|unready|missing|outstanding|waiting|mangler",
    "ready": r"ready|klare?",
    "starting": r"start\w*|join\w*|begin\w*|coming|begynner|(all|my|our|new|many) hires",
}
_TOPICS: dict[Topic, str] = {
    "laptop": r"laptop|computer|hardware|parcel|tracking|deliver\w*|pc\w*|maskin\w*",
    "sign_in": r"(sign|log)\w*[ -]?(in|on|inn)|account|password|username|work (e-?mail|address)|konto\w*",
    "documents": r"sign(ed|ature|ert)?(?![ -]in)|documents?|contract|paperwork|dokument\w*",
    "people": r"manager|manages|buddy|boss|reports? to|contact|ask for|who.*meets?|leder\w*|fadder\w*",
    "agenda": r"agenda|schedule|meetings?|program\w*|(first|day.one)( day| week)? plan",
    "where": r"where(?!.*\b(stands?|are we|is \w+ (at|in the))\b)|office|location|remote\w*|hvor(?! står)",
    "when": r"(when|når)\b.*\b(start\w*|begin\w*|join\w*|first day|begynner)|start date|what (time|day|date)",
    "details": r"role|job|title|department|team|employment|contractor|intern|language|stilling\w*",
    "status": r"stands?|status|ready|missing|block\w*|left|waiting|outstanding|progress|holding|stuck|risk|"
    r"track|doing|next step|update|mangler|klar|står",
}
_FORMS = {
    "erase": r"erase|delete|slett",
    "resend": r"resend|packet",
    "signed": r"sign(ed|ature|ing)|signert",
    "track": r"tracking",
    "delivered": r"deliver\w*|arrived",
    "cancel": r"(cancel|call off|avlys|kanseller)(?!.*\b(laptop|meeting|parcel|order|task))|withdr[ae]wn?|"
    r"(not|won't be|no longer) (joining|coming)",
    "details": r"manager|buddy|role|title|name|e-?mail|address|office|laptop|department|login|leder|fadder",
    "date": r"date|start\w*|move|postpone|push|delay|bring|reschedule|flytt|utsett",
    "add": r"add|onboard\w*|new hire|register|legg",
}
_COMMON = (
    r"an?|the|i|in|on|at|to|of|for|by|and|or|not|no|yet|be|it|me|my|our|we|you|he|she|her|his|him|they|their|"
    r"them|this|that|with|about|from|up|go|get|got|s|t|all|new|still|now|right|there|so|day|days|first|one|"
    r"next|last|week|weeks|month|today|tomorrow|time|work|hire|please|been|currently|soon|company|whole|"
    r"som|og|på|til|ikke|selskapet|hele"
)


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", text.casefold().replace("\u2019", "'")) is not None


def _all(patterns: Mapping[T, str], text: str) -> list[T]:
    return [key for key, pattern in patterns.items() if _has(pattern, text)]


def is_an_order(text: str) -> bool:
    sentences = re.split(r"[.!?;:,]\s+|\n| and ", text)
    order = rf"^(?:how (?:do|can) i )?{_POLITE}(?:{_ORDER}|get \w+ (?:going|started)|kick off)"
    return any(_has(order, one.strip()) for one in sentences)


def is_a_question(text: str) -> bool:
    return "?" in text or len(text.split()) < 3 or _has(f"^{_POLITE}(?:{_ASKING})", text.strip())


def which(text: str) -> Which | None:
    """The list that it asks for."""
    if _has("each|rundown|overview|oversikt", text) and _has(_WHICH["starting"], text):
        return "starting"
    return next(iter(_all(_WHICH, text)), None) if _has(_MANY, text) else None


def is_about_many(text: str) -> bool:
    return _has(r"^who|^hvem|hires|(any|every)(one|body)", text) and not _has("s?he|her|his|him|they", text)


def topics(text: str) -> list[Topic]:
    """Where the laptop is, or when the account opens, is no question about day one."""
    found = _all(_TOPICS, text)
    if {"laptop", "sign_in", "documents", "agenda"} & set(found):
        return [one for one in found if one not in {"where", "when", "status"}]
    return found


def form(text: str) -> str | None:
    """The console's form for the change that it asks for."""
    if _has(r"(start|begin) onboarding|onboard|new hire", text) and not _has("cancel|move|change", text):
        return "add"
    found = _all(_FORMS, text)
    return "add" if "add" in found and "@" in text and not _has("as|to", text) else next(iter(found), None)


def wants_cancelling(text: str) -> bool:
    return _has(_FORMS["cancel"], text) and not _has(r"(not|don't|never|ikke) (cancel|withdraw|avlys)", text)


def own_words(text: str) -> list[str]:
    """Those that may be a name, a role or a place. Inside a sentence, Will and May are names."""
    usual = "|".join([_COMMON, _ORDER, _ASKING, _MANY, *_WHICH.values(), *_TOPICS.values()])
    words = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", re.sub(r"n?['\u2019][st]\b", "", text))
    return [
        word
        for place, word in enumerate(words)
        if word.casefold() not in days.names("days")
        and ((place and word.istitle() and len(word) > 1) or not re.fullmatch(usual, word.casefold()))
    ]


def narrowing(text: str) -> list[str]:
    """The words that narrow a list, such as the Sales of "who starts in Sales?"."""
    return [
        word
        for word in own_words(text)
        if word.casefold() not in days.names("months")
        and re.search(rf"(?i:\b(?:in|as|i) (?:the |an? )?{word}\b)|[\w,]\s(?=[A-ZÆØÅ][a-zæøå]){word}\b", text)
        and word.casefold() not in {"coming", "two", "three", "four", "dag", "morgen", "fare"}
        and not re.fullmatch(_COMMON, word.casefold())
    ]


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def refers_back(text: str) -> bool:
    return _has("s?he|her|his|him|hun|han|hennes?|hans", text)


def may_be_a_list(text: str) -> bool:
    """A small model picks a list for any question at all, if it is offered one."""
    return _has(
        r"who|which|how many|any\w+|every\w+|hires|starters|people|onboardings?|hvem|hvilke|noen", text
    )

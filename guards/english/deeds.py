"""What some words say was done: by which kind of verb, to which kind of thing, and by which channel."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from guards.english.cues import ANSWERS
from guards.english.words import Words, kinds, stems, table, topic_words, union

_VERBS = table(
    send="send sent resend resent email emailed mail post text texted sms inbox forward whatsapp messaged fax",
    change="change update amend edit correct switch move moved modify reschedule rebook replace swap set",
    add="add added addition",
    remove="remove delete erase drop removal",
    start="enable activate enrol enroll",
    stop="disable deactivate stop pause cancel cancellation terminate withdraw withdrew",
    book="book reserve schedule arrange dispatch order request",
    arrive="arrived scene",
    bind="bind bound purchase renew reinstate signed",
    refund="refund waive credit reimburse",
)
_OBJECTS = table(
    address="address postcode zip",
    autopay="autopay debit automatic autodebit mandate nach recurring",
    account="card bank iban visa mastercard",
    vehicle="vehicle car van motorbike scooter",
    driver="driver",
    document="document doc certificate declarations letter copy statement pdf id paperwork proof form summary booklet",
    link="link",
    roadside="roadside tow towing truck dispatch patrol technician breakdown recovery help assistance mechanic",
    appointment="appointment inspection visit slot opening survey assessment booking",
    rental="rental hire courtesy",
    tradesman="plumber locksmith electrician engineer glazier contractor tradesperson",
    quote="quote offer quotation",
    telephone="phone mobile telephone",
    paperless="paperless",
    nominee="nominee beneficiary",
    note="note noted",
    draft="draft report",
    request="callback call complaint question case ticket",
)
_CHANNELS = table(email="email inbox", post="post paper courier letterbox", text="text sms whatsapp", fax="fax")
# "Autopay is now on" has no verb of its own.
_SWITCHED = re.compile(
    r"\b(?:turn|switch|is|now|back)\w*(?: \w+){0,3}? (?P<state>on|off)\b(?! (?:the|your|its|their|policy|file)\b)"
)
# Here these words are things, and no verbs.
_NOUNS = re.compile(r"\b(?:(?<=policy )|(?<=your )|(?<=the )|(?<=new ))schedules?\b")
_FILLERS = ANSWERS | stems("worked went through taken care time successfully away ahead just straight way")
_OPPOSITES = [{"add", "remove"}, {"start", "stop"}, {"book", "stop"}, {"add", "stop"}, {"start", "remove"}]
# Only a deed of the same kind bears one of these out. "Changed" or "arranged" can be said of almost any.
_EXACT_VERBS = {"send", "arrive", "refund", "bind", "stop", "remove"}
_WHO_CAN_BE_SENT = {"roadside", "tradesman"}


@dataclass(frozen=True, slots=True)
class Deed:
    verbs: frozenset[str]
    objects: frozenset[str]
    channels: frozenset[str]
    # Its other words, such as a car's name.
    particulars: Words

    def of(self, other: "Deed") -> "Deed":
        """These verbs, said of the things that another names."""
        return replace(self, objects=self.objects | other.objects, particulars=self.particulars | other.particulars)

    def could_be(self, done: "Deed") -> bool:
        """By their verbs and channels alone."""
        if self.channels and done.channels and not self.channels <= done.channels:
            return False
        if not self.verbs or self.verbs & done.verbs or ("send" in self.verbs and done.objects & _WHO_CAN_BE_SENT):
            return True
        if any({own, other} in _OPPOSITES for own in self.verbs for other in done.verbs):
            return False
        return not (self.verbs <= _EXACT_VERBS or (done.verbs == {"send"} and "book" not in self.verbs))


@lru_cache(maxsize=1024)
def deed_in(text: str) -> Deed:
    text = _NOUNS.sub("document", text)
    words = stems(text)
    objects, verbs = kinds(words, _OBJECTS), kinds(words, _VERBS)
    if objects & {"autopay", "paperless"} and (switched := _SWITCHED.search(text)):
        verbs = {"start" if switched["state"] == "on" else "stop"}
    channels = (kinds(words, _CHANNELS) | ({"email"} if "@" in text else set())) if "send" in verbs else set()
    particulars = topic_words(text) - union(_VERBS.values()) - _FILLERS
    return Deed(frozenset(verbs), frozenset(objects), frozenset(channels), particulars)

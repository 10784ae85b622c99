"""What a column's name says about it."""

import re

_TIME = re.compile(
    r"((utc|gmt|local|unix|epoch|posix|elapsed|relative|rel|sample|event|system|log|record|open|start) ?)*"
    r"(time|times|date|date ?time|time ?stamps?|ts|ds|dt|t|epoch|unix|utc|elapsed|period|zeit|uhrzeit|datum|zeitstempel"
    r"|fecha|hora|heure|temps|tiempo|data ora|created at|recorded at|measured at|yyyymm(dd)?"
    r"|seconds?|secs?|ms|msec|millis|milliseconds|micros|microseconds|minutes?|hours?|days?)"
    r"( (utc|gmt|local|unix|epoch|elapsed|in|s|sec|secs|seconds|ms|msec|millis|milliseconds|us|µs|ns|min|minutes"
    r"|h|hours|d|days))*"
)
_TIME_UNITS = {
    "ns": "ns nanos nanoseconds",
    "us": "us µs μs usec micros microseconds",
    "ms": "ms msec millis milliseconds",
    "s": "s sec secs second seconds",
    "min": "min minute minutes",
    "h": "h hr hour hours",
    "d": "d day days",
}
_PARTS = {
    "year": "year yr yyyy jahr année año",
    "month": "month mon mo monat mois mes",
    "quarter": "quarter qtr quartal",
    "week": "week wk kw woche semaine semana",
    "day of year": "doy yday dayofyear jday julianday",
    "day": "day dy dd tag jour día",
    "hour": "hour hr hh stunde",
    "minute": "minute min mn",
    "second": "second sec ss",
    "millisecond": "millisecond milliseconds ms msec millitm",
}
_ID = re.compile(
    r"(.* )?(id|uuid|name|symbol|ticker|series|sensor|device|station|site|meter|probe|host|instance|machine|patient"
    r"|subject|store|item|sku|variable|metric|measurement|field|parameter|signal|channel|tag|key|country|city|location"
    r"|region|entity|engine)( (no|nr|number|code))?"
)
_COUNTER = re.compile(
    r"|unnamed \d+|index( level \d+)?|idx|i|n|no|nr|id|row( (id|no|number))?|samples?( (no|number|index))?|offset|step"
    r"|time ?(step|idx)|cycle|frame|seq|sequence|counter|record"
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–—=+]+|.*[°%µμ²³].*|(deg ?[cf]?|[kmun]?"
    r"(v|a|w|wh|g|m|s|l|pa|bar|hz|j|n|t|ohm)|hpa|cm|c|f|k|h|min|mmhg|bpm"
    r"|rpm|ppm|ppb|psi|db|lux|sec|seconds|volts?|celsius|percent|counts?|units?|usd|eur|utc|ts|rn|au|nu|mph|kph)"
    r"(\^?\d)?(/\S+)?|[hymd]{2,4}[-:/.][hymds:/. -]+"
)
_LABEL = re.compile(r"(class ?)?(label|class|target|y|category)")
_STATE = re.compile(
    r"\b(status|quality|flags?|notes?|comments?|remarks?|mode|activity|side|direction|shift|season)$"
    r"|^(day|dow|weekday|wochentag|month|monat|quarter|hour)\b"
)
_CHANNEL = re.compile(r"(ch|chan|channel|lead|sensor|eeg|emg|ecg|electrode|axis|signal|probe|dim|ai|imu|temp)")


def words_of(name: str) -> str:
    """In lower case, between single spaces."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_time_name(name: str) -> bool:
    return any(_TIME.fullmatch(words_of(each)) for each in (name, re.sub(r"[(\[].*", "", name)))


def is_clock_name(name: str) -> bool:
    return words_of(name) in ("time", "zeit", "uhrzeit", "hora", "heure", "ora")


def time_unit_in(name: str) -> str | None:
    words = words_of(re.sub(r"(?i) (since|from|after) .*", "", name)).split()
    return next((unit for unit, spellings in _TIME_UNITS.items() if words and words[-1] in spellings.split()), None)


def offset_in(name: str) -> int | None:
    """Seconds ahead of UTC, as loggers write them: "Date Time, GMT-05:00"."""
    found = re.search(r"(?i)\b(?:utc|gmt) ?([+-])(\d\d?):?(\d\d)?\b", name)
    return int(f"{found[1]}60") * (int(found[2]) * 60 + int(found[3] or 0)) if found else None


def mentions_time(name: str) -> bool:
    words = set(words_of(name).split())
    return bool(words & {"time", "timestamp", "ts", "utc", "unix", "epoch", "date", "at"}) and "total" not in words


def date_part_of(name: str) -> str | None:
    word = words_of(name).replace(" ", "")
    return next((part for part, spellings in _PARTS.items() if word in spellings.split()), None)


def is_id_name(name: str) -> bool:
    return bool(_ID.fullmatch(words_of(name)))


def is_plain_id_name(name: str) -> bool:
    """Even numbers under it are ids, which those under "sensor" may not be."""
    return words_of(name).split()[-1:] == ["id"]


def is_counter_name(name: str) -> bool:
    return bool(_COUNTER.fullmatch(words_of(name)))


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text.lower()))


def is_label_name(name: str) -> bool:
    return bool(_LABEL.fullmatch(words_of(name)))


def is_state_name(name: str) -> bool:
    """Text under it says something of a sample, and not whose it is."""
    return is_label_name(name) or bool(_STATE.search(words_of(name)))


def is_channel_name(name: str) -> bool:
    return bool(_CHANNEL.fullmatch(words_of(name)))

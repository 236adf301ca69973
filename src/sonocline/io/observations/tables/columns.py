"""What a column holds, from its name."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from sonocline.io.units import UNITS, kind_of, measures

WEAK = 100  # names of this rank or later count only where the table has no better one

# For each role its usual names, best first, as patterns over lower-case letters and digits.
# Those after None are too short or too vague to be trusted beside another.
NAMES: dict[str, tuple[str | None, ...]] = {
    "depth": (
        "depth(?:real|actual|measured)|(?:sample|sampling|bottle|sensor|measured)depth",
        "depth|dep[hs]?|adepzz01(?:ulaa)?|profondeur|profundidade?|tiefe|(?:std|standard|r)depth",
        "(?:target|nominal)depth|depth(?:target|nominal)",
        None,
        "z|d|waterdepth",
    ),
    "pressure": ("seapressure", "pressure|press?|prs|prd?|prespr01(?:updb)?|prdm", None, "p"),
    "temperature": (
        "temp(?:erature|eratura|eratur)?|tmp|temp(?:pr|s9|st)01(?:upaa)?|tv?[02]?90c?|wtemp",
        None,
        "t|t0?68c?|rtemp",
        "(?:potential|pot|conservative|p)te?mp(?:erature)?|thetao?",
    ),
    "salinity": (
        "salinity|salinite|salinidade?|salzgehalt|[pc]?sal|salt|saln|salnty|sal00"
        "|psal(?:pr|st)01(?:uuuu)?",
        "bsal",
        None,
        "s|sp|rsalinity",
        "absolutesalinity",
    ),
    "sound_speed": (
        "sound(?:speed|velocity|vel)|(?:speed|velocity)ofsound(?:inseawater)?|svel|sv|svcm|ssp|sos",
        None,
        "speed|velocity|vel|c|v|ss",
    ),
    "conductivity": ("conductivity|cond|cndc",),
    "lat": ("lat(?:itude|itud)?", None, "endlatitude"),
    "lon": ("lon(?:gitude|gitud|g)?", None, "endlongitude"),
    "lat_minutes": ("lat(?:itude)?min(?:utes?)?",),
    "lon_minutes": ("lon(?:gitude|g)?min(?:utes?)?",),
    "lat_side": ("ns|lat(?:itude)?(?:ns|hem(?:isphere)?|dir(?:ection)?)",),
    "lon_side": ("ew|lon(?:gitude|g)?(?:ew|hem(?:isphere)?|dir(?:ection)?)",),
    "time": (
        "(?:iso)?(?:datetime|timestamp|dateandtime)(?!end).*utc|yyyymmddthhmm[sz]*",
        "(?:iso)?(?:datetime|timestamp|dateandtime)(?!end).*",
        "date|datum|fecha|yyyymmdd|mondayyr|(?:mmdd|ddmm)(?:yy)+|yymmdd|yearmonth|yyyymm|juld",
        "time|hhmm(?:ss)?|timeofday|heure|hora|uhrzeit",
        "dec(?:imal)?y(?:ea)?r?|y(?:ea)?r(?:dec(?:imal)?|frac(?:tion)?)|frac(?:tional)?year",
    ),
    "year": ("year|yr|yyyy",),
    "month": ("month|mon|mo|mm",),
    "day": ("day|dd|dayofmonth",),
    "yearday": ("dayofyear|doy|yearday|yday|julianday",),
    "hour": ("hour|hr|hh",),
    "minute": ("minute|min|mn",),
    "simulated": ("simulated",),
    "cast": (
        "(?:cruise|crn|expocode|platform|station|sta|stn|(?:hydro)?cast|profile|event|cycle|site)"
        "(?:id|no|nr|num|number|nbr|name|code)?|cstcnt",
    ),
}
MEASURED = ("temperature", "salinity", "sound_speed")

_BEFORE = (
    "(?:ctd|seawater|sea|water(?!depth)|insitu|practical|sampl(?:e|ing)|collection|survey"
    "|start|cast|obs(?:ervation)?|decimal|utc|iso)"
)
_REMARK = (
    "ctd|bottles?|btl|insitu|adjusted|corrected|seawater|saltwater|water|practical|calc|mean|avg"
    "|start|utc|gmt|local|decimal|dec|dd|in$|^in"
)
_NOT_THE_WATER = r"(?i)\b(air|bottom|sea ?(floor|bed)|secchi)\b"  # as in "Depth (bottom)"
_HEMISPHERE = "(?:deg(?:rees?)?)?(?:n|s|e|w|north|south|east|west|ve[ne])?"
_LAYOUT = "(?:y+|m+|d+|h+|s+|t|z|mon|day|yr|(?:days|seconds|hours)since.*)*+"
_FLAG = "qualityflag|qualitycode|quality|qcflag|flagw|flags?|qual|qvodv|qvseadatanet|qc|qf|qv|q"


@dataclass(frozen=True)
class Column:
    """A column of a table.

    Attributes:
        name: As the header has it.
        role: One of `NAMES`.
        units: As the header has them, or blank.
        rank: Lower is the better source for this role.
    """

    name: str
    role: str
    units: str = ""
    rank: float = 0

    @property
    def kind(self) -> str | None:
        """Such as "potential", if the name says so."""
        return kind_of(self.name)


def squash(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def split_units(name: str) -> tuple[str, str]:
    """A name without its brackets, and what they held.

    >>> split_units("Temp [deg C]")
    ('Temp', 'deg C')
    """
    name = unicodedata.normalize("NFKC", name)
    name = re.sub(r":(?:METAVAR|PRIMARYVAR|DOUBLE|FLOAT).*", "", name)  # ODV's type marks
    bracket = r"[(\[{]([^)\]}]*)[)\]}]"
    return re.sub(bracket, "", name).strip(), ", ".join(re.findall(bracket, name))


@lru_cache(maxsize=4096)
def recognise(name: str) -> Column | None:
    """The column that a usual name stands for, with any units that follow it.

    >>> recognise("T_degC").role, recognise("CTDPRS").role, recognise("Bottom depth (m)")
    ('temperature', 'pressure', None)
    """
    stem, units = split_units(name[:200])
    if len(name) > 200 or re.search(_NOT_THE_WATER, units):
        return None
    stem = squash(stem)
    for role, patterns in NAMES.items():
        rank = 0
        for pattern in patterns:
            rank += WEAK if pattern is None else 1
            if pattern and (rest := _after(pattern, stem, role)) is not None:
                # A CTD's value is taken at the same instant as the temperature; a bottle's is not.
                merit = ("adjusted" in stem) / 2 + ("ctd" in stem) / 4 + ("utc" in squash(name)) / 4
                if role in UNITS and not re.sub(_REMARK, "", squash(units)) and "‰" not in units:
                    units = ""
                return Column(name, role, units or rest, rank - merit)
    return None


def _after(pattern: str, stem: str, role: str) -> str | None:
    """The units that follow `pattern` in a name of that role, perhaps none; else None."""
    for cut in range(len(stem), 0, -1) if re.match(f"{_BEFORE}*(?:{pattern})", stem) else ():
        if not re.fullmatch(f"{_BEFORE}*(?:{pattern})", stem[:cut]):
            continue
        rest = stem[cut:] if role == "time" else re.sub(_REMARK, "", stem[cut:])
        if role in UNITS:
            # A lone letter takes no lone letter: "TF" or "PA" is more likely something else.
            named = measures(rest, role) or (role == "depth" and measures(rest, "pressure"))
            if rest in ("", "1", "2"):
                return ""
            if named and (cut > 1 or len(rest) > 1 or role == "depth"):
                return rest
        elif re.fullmatch(_ending(role), rest):
            return rest
    return None


def _ending(role: str) -> str:
    if role == "time":
        return f"(?:utc|gmt|local|start|pst|sampled|collected)?{_LAYOUT}"
    return _HEMISPHERE if role in ("lat", "lon") else ""


def flagged_name(name: str) -> str | None:
    """If this is a column of quality flags, the squashed name that it is about, perhaps blank.

    >>> flagged_name("q_Salinity_CTD"), flagged_name("QF"), flagged_name("Depth")
    ('salinityctd', '', None)
    """
    stem = squash(split_units(name)[0])
    found = re.fullmatch(f"(?:{_FLAG})(.*)|(.*?)(?:{_FLAG})", stem)
    return None if found is None else found[1] or found[2] or ""

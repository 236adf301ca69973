"""Download a public product into a folder that `read` takes."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd

from sonocline.conventions import month_number, parse_month
from sonocline.errors import InputError, choose, notify
from sonocline.io.cache import cache_folder
from sonocline.io.download import download
from sonocline.io.gridded.catalogue import spans
from sonocline.progress import progress


@dataclass(frozen=True)
class Offer:
    """Where a product is published, and on what terms."""

    folder: str
    url: str
    credit: str
    always: tuple[str, ...] = ()
    """The files that any request needs."""
    monthly: str = ""
    """The name of a month's file, for `strftime`."""
    first: str = "2004-01"
    first_monthly: str = "2004-01"


OFFERS = {
    "boa-argo": Offer(
        folder="BOA_Argo",
        url="ftp://data.argo.org.cn/pub/ARGO/BOA_Argo/NetCDF/",
        monthly="BOA_Argo_%Y_%m.nc",
        credit="BOA-Argo is made from the Argo programme's free data by the China Argo Real-time "
        "Data Center, whose terms apply. Credit both, and cite Li et al. 2017, "
        "doi:10.1002/2016JC012285",
    ),
    "roemmich-gilson": Offer(
        folder="Roemmich_Gilson",
        url="https://sio-argo.ucsd.edu/RG/",
        always=("RG_ArgoClim_Temperature_2019.nc.gz", "RG_ArgoClim_Salinity_2019.nc.gz"),
        monthly="RG_ArgoClim_%Y%m_2019.nc.gz",
        first_monthly="2019-01",
        credit="The Roemmich-Gilson climatology is free to use with credit. Cite Roemmich and "
        "Gilson 2009, and the Argo programme, doi:10.17882/42182",
    ),
    "woa23": Offer(
        folder="WOA23",
        url="https://www.ncei.noaa.gov/data/oceans/woa/WOA23/DATA/",
        always=tuple(
            f"{name}/netcdf/decav/1.00/woa23_decav_{name[0]}{period:02}_01.nc"
            for name in ("temperature", "salinity")
            for period in range(13)  # the year, and its months
        ),
        credit="The World Ocean Atlas 2023 is public data of NOAA's National Centers for "
        "Environmental Information, whose terms apply. Credit them, and cite the atlas by name",
    ),
}
_SHORT_NAMES = {"boa": "boa-argo", "rg": "roemmich-gilson", "woa": "woa23"}


def fetch(
    product: str,
    *,
    start: str | None = None,
    end: str | None = None,
    cache: str | PathLike[str] | None = None,
    url: str | None = None,
) -> Path:
    """Download the files of a product that the cache lacks, and return their folder.

    Args:
        product: "boa-argo", "roemmich-gilson" or "woa23".
        start: The first month, such as "2019-01"; by default the product's first.
        end: The last month; by default the newest that the server has.
        cache: The folder in which each product has its own. By default it is `SONOCLINE_CACHE`
            in the environment, or else the user's cache.
        url: An HTTP or FTP address to use instead of the public one, with the same files under it.
    """
    name = product.lower().replace("_", "-")
    offer = choose(OFFERS, _SHORT_NAMES.get(name, name), "product")
    address = _checked(url or offer.url)
    months = _months(offer, start, end)
    folder = (Path(cache).expanduser() if cache else cache_folder()) / offer.folder
    folder.mkdir(parents=True, exist_ok=True)

    def local(file: str) -> Path:
        return folder / Path(file).name.removesuffix(".gz")

    monthly = {month.strftime(offer.monthly): month for month in months}
    lacking = [file for file in (*offer.always, *monthly) if not local(file).exists()]
    absent = []
    with progress(f"Fetching {offer.folder}", len(lacking)) as advance:
        for file in lacking:
            if download(address + file, local(file), advance):
                continue
            if file in offer.always:
                raise InputError(f"{address}{file} is not on the server: give a mirror with --url")
            absent.append(monthly[file])
    if not offer.always and len(absent) == len(months):
        raise InputError(
            f"{address} has no file for {spans(month_number(absent))}: check the months and --url"
        )
    if end is None:  # the months after the newest are not published yet
        newest = max(set(months) - set(absent), default=pd.Timestamp.min)
        absent = [month for month in absent if month < newest]
    if absent:
        notify(f"{address} has no file for {spans(month_number(absent))}")
    _credit_once(offer, folder.with_suffix(".txt"))
    return folder


def _checked(url: str) -> str:
    """The address of a folder, ending in a slash."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https", "ftp") and parts.hostname and parts.port != 0:
            return url.rstrip("/") + "/"
    except ValueError:
        pass
    raise InputError(
        f"{url} is not an address: give one that starts with https://, http:// or ftp://"
    )


def _months(offer: Offer, start: str | None, end: str | None) -> list[pd.Timestamp]:
    """The months asked for that may have a file of their own."""
    if not offer.monthly:
        if start or end:
            raise InputError(f"{offer.folder} is a climatology, of no year: give no months")
        return []
    earliest, today = parse_month(offer.first), pd.Timestamp.now()
    first = max(parse_month(start), earliest) if start else earliest
    last = min(_last_month(end), today) if end else today
    if last < first:
        raise InputError(
            f"there is no month from {start or offer.first} to {end or 'now'}: "
            f"{offer.folder} runs from {offer.first} to the present"
        )
    return list(pd.date_range(max(first, parse_month(offer.first_monthly)), last, freq="MS"))


def _last_month(text: str) -> pd.Timestamp:
    """A year alone runs to its December."""
    return parse_month(f"{text}-12" if len(str(text)) == 4 else text)


def _credit_once(offer: Offer, note: Path) -> None:
    if not note.exists():
        notify(f"{offer.credit} (kept in {note})")
        note.write_text(f"{offer.credit}.\n", encoding="utf-8")

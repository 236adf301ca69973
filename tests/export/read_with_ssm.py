"""Print as JSON what Sound Speed Manager reads from each file. Runs in its own Python."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock


def read(path):
    from hyo2.ssm2.lib.formats.readers import asvp, caris, hypack
    from hyo2.ssm2.lib.profile.dicts import Dicts

    reader = {".asvp": asvp.Asvp, ".svp": caris.Caris, ".vel": hypack.Hypack}[Path(path).suffix]()
    settings = SimpleNamespace(
        ssp_up_or_down=Dicts.ssp_directions["down"], auto_apply_default_metadata=False
    )
    reader.read(path, settings, callbacks=None)
    cast = reader.ssp.cur
    return {
        "lat": cast.meta.latitude,
        "lon": cast.meta.longitude,
        "time": cast.meta.utc_time.isoformat(),
        "depth": cast.data.depth[cast.data_valid].tolist(),
        "speed": cast.data.speed[cast.data_valid].tolist(),
    }


if __name__ == "__main__":
    # Its package imports GDAL, which has no wheel and which these three readers never call.
    sys.modules["osgeo"] = sys.modules["osgeo.ogr"] = MagicMock()
    print(json.dumps([read(path) for path in sys.argv[1:]]))

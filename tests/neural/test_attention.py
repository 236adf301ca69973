import numpy as np
import pytest

import sonocline
from sonocline.neural.attention import attention

TINY = {"window": 4, "filters": 2, "units": 3, "epochs": 1}


@pytest.mark.parametrize("name", ["sta-convlstm", "cnn-bilstm-attention", "cnn-lstm-attention"])
def test_temporal_weights_are_shares_of_the_last_months(ocean, name):
    history = ocean()
    weights = attention(sonocline.fit(history, name, **TINY), history).temporal_weight
    np.testing.assert_array_equal(weights.time, history.time[-4:])
    assert weights.min() > 0
    assert float(weights.sum()) == pytest.approx(1)


def test_spatial_weights_are_shares_of_the_sea(ocean):
    history = ocean((2, 3, 4), months=24).assign_attrs(simulated="true")
    history[:, 1, 0, 1:] = np.nan
    weights = attention(sonocline.fit(history, "sta-convlstm", **TINY), history)
    np.testing.assert_array_equal(weights.spatial_weight.isnull(), history[0].isnull())
    assert float(weights.spatial_weight.sum()) == pytest.approx(1)
    assert weights.simulated == "true"


@pytest.mark.parametrize("name", ["convlstm", "damped"])
def test_a_model_without_attention_is_refused(ocean, name):
    fitted = sonocline.fit(ocean(), name, **TINY if name == "convlstm" else {})
    with pytest.raises(sonocline.InputError, match="no attention weights"):
        attention(fitted, ocean())

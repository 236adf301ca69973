"""Models by name. A class is imported only when it is asked for."""

import inspect
import pkgutil
from typing import Any

from sonocline.errors import InputError, choose
from sonocline.models.base import Model

MODELS = {
    "auto": "sonocline.models.auto.model:Auto",
    "climatology": "sonocline.models.baselines:Climatology",
    "persistence": "sonocline.models.baselines:Persistence",
    "damped": "sonocline.models.baselines:Damped",
    "svr": "sonocline.models.svr:Svr",
    "rnn": "sonocline.neural.models:Rnn",
    "lstm": "sonocline.neural.models:Lstm",
    "cnn": "sonocline.neural.models:Cnn",
    "cnn-lstm": "sonocline.neural.models:CnnLstm",
    "cnn-bilstm": "sonocline.neural.models:CnnBiLstm",
    "cnn-lstm-attention": "sonocline.neural.models:CnnLstmAttention",
    "cnn-bilstm-attention": "sonocline.neural.models:CnnBiLstmAttention",
    "convlstm": "sonocline.neural.models:ConvLstm",
    "sta-convlstm": "sonocline.neural.models:StaConvLstm",
}
_NAMES = {path: name for name, path in MODELS.items()}


def model_class(name: str) -> type[Model]:
    """The class behind a built-in name, or behind `package.module:Class`."""
    path = name if ":" in name else choose(MODELS, name, "model")
    try:
        found = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        if path not in _NAMES:
            raise InputError(f"cannot import the model {name}: {error}") from error
        if "sonocline.neural" not in path or not isinstance(error, ImportError):
            raise
        raise InputError(
            f"the model {name} needs PyTorch ({error}): install the extra sonocline[neural], "
            "with pip install '.[neural]' in sonocline's folder"
        ) from None
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise InputError(f"{name} is not a subclass of sonocline.Model")
    return found


def class_name(kind: type[Model]) -> str:
    """The inverse of `model_class`."""
    path = f"{kind.__module__}:{kind.__qualname__}"
    return _NAMES.get(path, path)


def setting_names(kind: type[Model]) -> list[str]:
    """The settings that a model takes: the named arguments of its constructor."""
    parameters = inspect.signature(kind).parameters.values()
    return [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def settings_of(model: Model) -> dict[str, Any]:
    """The settings that build this model again."""
    return {
        name: getattr(model, name) for name in setting_names(type(model)) if hasattr(model, name)
    }


def build(model: str | Model | type[Model], settings: dict[str, Any]) -> Model:
    """An instance of `model` with these settings."""
    if isinstance(model, Model):
        return build(type(model), settings_of(model) | settings) if settings else model
    kind = model if isinstance(model, type) else model_class(str(model))
    known = setting_names(kind)
    if unknown := sorted(settings.keys() - known):
        raise InputError(
            f"the model {class_name(kind)} has no setting {unknown[0]!r}: "
            f"it takes {', '.join(known) or 'none'}"
        )
    return kind(**settings)

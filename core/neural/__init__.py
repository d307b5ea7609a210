"""The optional PyTorch models. Nothing here is imported until one of them is asked for."""

from importlib.util import find_spec

from core.errors import MatomeError

if not (find_spec("torch") and find_spec("safetensors")):
    raise MatomeError(
        "this method needs PyTorch: in Matome's folder, pip install '.[neural]', "
        "then run `matome train METHOD DATA --out DIR`"
    )

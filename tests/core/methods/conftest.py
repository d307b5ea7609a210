import pytest

from core.classical.vectors import EmbeddingMethod
from core.methods import load_method, method_class
from tests.core.classical.tiny import tiny_model


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Gives a method by name, with a tiny model if it needs word vectors."""
    folder = tmp_path_factory.mktemp("vectors")

    def by_name(name):
        if not issubclass(method_class(name), EmbeddingMethod):
            return load_method(name)
        return load_method(name, folder if any(folder.iterdir()) else tiny_model(folder))

    return by_name

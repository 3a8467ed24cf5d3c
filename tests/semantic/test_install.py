import huggingface_hub
import pytest

from naql.core.errors import InputError, ModelUnavailableError
from naql.semantic import conversion
from naql.semantic.install import install, is_ready, model_folder
from naql.semantic.model import load_model


@pytest.fixture
def prepared(tmp_path, monkeypatch):
    """The real model's folder, while naql's cache is a new, empty one."""
    load_model()
    folder = model_folder()
    monkeypatch.setenv("NAQL_CACHE", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def junk(tmp_path):
    for name in conversion.SOURCE_FILES:
        (tmp_path / "junk" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "junk" / name).write_text("{}")
    return tmp_path / "junk"


def test_without_a_network_the_error_names_both_ways_out(prepared, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(ModelUnavailableError, match=r"naql setup.*--lexical"):
        install()
    assert not is_ready()


def test_a_folder_that_is_not_the_model_is_refused(prepared, tmp_path, junk):
    with pytest.raises(InputError, match=r"config\.json is missing"):
        install(tmp_path)
    with pytest.raises(ModelUnavailableError, match="damaged"):
        install(junk)
    assert not is_ready()


def test_an_interrupted_set_up_leaves_nothing_and_can_be_run_again(prepared, junk, monkeypatch):
    def interrupt(_, target):
        (target / "model.bin").write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(conversion, "convert", interrupt)
    with pytest.raises(KeyboardInterrupt):
        install(junk)
    assert not list(model_folder().parent.rglob("model.bin"))
    install(prepared)
    assert is_ready()

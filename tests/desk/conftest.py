import pytest

from support.browser import browser, page  # noqa: F401
from support.desk import Desk
from support.web_site import site  # noqa: F401


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """One server with the scripted judge, since starting it is most of a test's time."""
    cache = tmp_path_factory.mktemp("desk-cache")
    settings = {"DAC_CACHE_DIR": str(cache), "DAC_CONFIG": str(cache / "config.toml")}
    with Desk(tmp_path_factory.mktemp("desk"), DAC_FETCH_HOSTS="127.0.0.1", **settings) as running:
        yield running


@pytest.fixture(scope="module")
def owner(desk):
    return desk.visitor(desk.link)

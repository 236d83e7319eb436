import shutil

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.corpora import ROOT
from identifinder.commands import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    if not ROOT.is_dir():
        pytest.skip("the corpora are not in ../shared/corpora or $IDENTIFINDER_CORPORA")
    return ROOT


@pytest.fixture
def run(capfd):
    """Run a command in this process; give its exit status, output and error output."""

    def run_command(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capfd.readouterr())

    return run_command


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    """Open a page; it may raise no error, show no dialog and fetch nothing."""
    tab, trouble = browser.new_page(), []
    tab.on("pageerror", lambda error: trouble.append(error))
    tab.on("console", lambda message: trouble.append(message.text))
    tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda request: request.is_navigation_request() or trouble.append(request))

    def open_page(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    yield open_page
    tab.close()
    assert trouble == []


@pytest.fixture(scope="session")
def lexicon_path(tmp_path_factory):
    from tests.made_up import small_lexicon

    path = tmp_path_factory.mktemp("lexicon") / "small.lex"
    small_lexicon().save(path)
    return path


@pytest.fixture(scope="session")
def made_up_taggers(lexicon_path):
    """A tagger of each preset, trained on the invented language."""
    from identifinder import train
    from tests.made_up import labelled_documents

    lexicons = {"classic": None, "informative": lexicon_path, "full": lexicon_path}
    documents = labelled_documents()
    return {
        preset: train(documents, preset=preset, lexicon=path) for preset, path in lexicons.items()
    }


@pytest.fixture(params=["classic", "informative", "full"])
def each_tagger(request, made_up_taggers):
    return made_up_taggers[request.param]


@pytest.fixture
def full_tagger(made_up_taggers):
    return made_up_taggers["full"]

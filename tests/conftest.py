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

"""The public interface as data, so that today's can be held against a release's."""

import argparse
import inspect
from importlib import import_module

NAMES = {
    "identifinder": "Document Document.from_tokens Entity InputError evaluate load read train "
    "write Tagger.adapt Tagger.always_tag Tagger.has_seen Tagger.posteriors Tagger.save "
    "Tagger.spans Tagger.tag Tagger.tag_many",
    "identifinder.commands": "main",
    "identifinder.evaluation": "Evaluation Score Scores evaluate",
    "identifinder.formats": "read read_lines stream write",
    "identifinder.informativeness": "Statistics Statistics.add Statistics.merge Statistics.scores "
    "Scores.column Scores.find Scores.ranking Scores.top collect score",
    "identifinder.integrations.spacy": "make_recogniser",
    "identifinder.integrations.spark": "statistics with_entities",
    "identifinder.lexicon": "Lexicon.save build_lexicon covering_lexicon load_lexicon",
    "identifinder.text": "tokenize",
}


def parameters(module, name):
    """Each parameter's name, its place if it has one, and whether it must be given."""
    function = import_module(module)
    for part in name.split("."):
        function = getattr(function, part)
    return {
        each.name: [
            place if each.kind is each.POSITIONAL_OR_KEYWORD else None,
            each.default is each.empty and each.kind is not each.VAR_KEYWORD,
        ]
        for place, each in enumerate(inspect.signature(function).parameters.values())
    }


def flags(command):
    """Each flag with its choices, if it has any."""
    parser = argparse.ArgumentParser()
    import_module(f"identifinder.commands.{command}").add_arguments(parser)
    return {
        flag: action.choices and list(action.choices)
        for action in parser._actions
        for flag in action.option_strings
    }

from tests.test_package import python

# Prints the cache's name for each kernel that some commands ask for.
ASKED = """
import contextlib, io
from identifinder.commands import main
from identifinder.kernels.jit_cache import ContentCache

asked, file_name = set(), ContentCache._file_name
ContentCache._file_name = lambda *given: asked.add(name := file_name(*given)) or name
for arguments in {commands}:
    assert main([*arguments.split(), "-q"]) == 0
print("", *asked, sep="\\nkernel ")
"""
COMMANDS = [
    "tag a.txt -o a.jsonl --confidence --values --always-tag X=a.txt --adapt",
    "tag a.jsonl -m es --exact -o b.jsonl",
    "names a.txt",
    "redact a.txt",
    "explain Ada",
    "score a.txt",
    "train a.jsonl -o a.idf --gazetteer X=a.txt",
    "train a.jsonl -o a.idf --preset classic",
    "train a.jsonl -o a.idf --preset informative --unlabelled a.txt",
    "evaluate a.jsonl -m a.idf",
    "suggest a.txt -n 1",
]


def test_no_command_needs_a_kernel_that_compile_leaves_out(tmp_path):
    (tmp_path / "a.txt").write_text("Ada Lovelace left London on 3 May.\nMr. Babbage stayed.\n")
    compiled, needed = (
        set(python(ASKED.format(commands=commands), cwd=tmp_path).stdout.split("\nkernel ")[1:])
        for commands in (["compile"], COMMANDS)
    )
    assert len(needed) > 10
    assert {name.strip() for name in needed} - {name.strip() for name in compiled} == set()

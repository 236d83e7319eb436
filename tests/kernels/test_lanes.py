import os
from types import FunctionType

import numpy as np

from identifinder.kernels import lanes, plain_lanes
from identifinder.kernels.jit import kernel
from tests.test_package import python


def every_operation(floats, runs, singles, doubles):
    left, right = lanes.load(floats, (0, 0)), lanes.load(floats, (1, 0))
    lanes.prefetch(floats, (1, 0))
    lanes.store(singles, (0, 0), (left + right) * left - right / 3)
    lanes.store(singles, (1, 0), lanes.maximum(left, right) + lanes.minimum(left, 0.5))
    lanes.store(singles, (2, 0), lanes.spread(right, 5) + lanes.largest(left) + lanes.total(right))
    lanes.store(singles, (3, 0), lanes.rint(lanes.sqrt(left * left)) + lanes.single(2))
    lanes.store(doubles, 0, lanes.exp(lanes.double(right)))
    lanes.add(runs, (0, 0), lanes.load(runs, (1, 0)))
    lanes.store_scaled(singles, (4, 0), lanes.load(runs, (0, 0)), 0.25)


def test_compiled_lanes_equal_plain_ones():
    plain = FunctionType(every_operation.__code__, {"lanes": plain_lanes})
    results = []
    for function in (kernel(every_operation), plain):
        random = np.random.default_rng(0)
        floats = random.normal(0, 4, (2, lanes.WIDTH)).astype(np.float32)
        runs = random.integers(-30_000, 30_000, (2, lanes.RUN), np.int16)
        singles, doubles = np.zeros((7, lanes.WIDTH), np.float32), np.zeros(lanes.WIDTH)
        function(floats, runs, singles, doubles)
        results.append(np.append(singles, doubles))
    assert 2**15 - 1 in runs[0]
    np.testing.assert_allclose(*results, rtol=1e-6)


def test_every_preset_tags_the_same_with_compilation_off(made_up_taggers, tmp_path):
    from tests.made_up import labelled_documents

    text = labelled_documents()[0].text[:300]
    for preset, tagger in made_up_taggers.items():
        tagger.save(tmp_path / preset)
    program = f"""
import identifinder
for preset in {list(made_up_taggers)}:
    entities = identifinder.load(f"{tmp_path.as_posix()}/{{preset}}").tag({text!r}, confidence=True).entities
    print([(entity.start, entity.end, entity.label) for entity in entities])
"""  # noqa: E501
    result = python(program, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    expected = [
        str([(entity.start, entity.end, entity.label) for entity in tagger.tag(text).entities])
        for tagger in made_up_taggers.values()
    ]
    assert "[]" not in expected
    assert (result.stdout.splitlines(), result.stderr) == (expected, "")

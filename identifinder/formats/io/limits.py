"""How large an input may be. Each limit lies far above what real data needs."""

RECORD_BYTES = 512 * 2**20  # One line, or one file in a format that is read whole.
JSON_DEPTH = 100
TOKEN_LENGTH = 100_000
LABEL_LENGTH = 1_000
TRAINING_CLASSES = 200


def record_limit() -> str:
    return f"the limit of {RECORD_BYTES // 2**20} MiB"

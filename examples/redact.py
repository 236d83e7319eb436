"""Hide the personal data in standard input, and count what was hidden.

echo "Ada Lovelace left London." | python examples/redact.py
"""

import sys
from collections import Counter

import identifinder
from identifinder.redaction import Redactor

# Add what only you can know: the shape of your own identifiers, and names that are no secret.
tagger = identifinder.load().with_pattern("TICKET", r"\bT-\d+").never_tag(["Acme"])
hidden = Counter()
for document in Redactor(tagger).redact_many([sys.stdin.read()]):
    sys.stdout.write(document.text)
    hidden.update(entity.label for entity in document.entities)
print(dict(hidden), file=sys.stderr)

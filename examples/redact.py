"""Replace the names in standard input with their labels.

echo "Ada Lovelace left London." | python examples/redact.py
"""

import sys

import identifinder

# A missed name costs more here than a word hidden needlessly, so lean towards finding names.
document = identifinder.load().tag(sys.stdin.read(), recall=2)

position = 0
for entity in document.entities:
    sys.stdout.write(f"{document.text[position : entity.start]}[{entity.label}]")
    position = entity.end
sys.stdout.write(document.text[position:])

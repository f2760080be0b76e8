"""A small linter for notes.txt. It prints ruff's format, which has positions and no text."""

import json
import re
from pathlib import Path

RULES = [
    ("W1", "teh", "the", "safe"),
    ("W2", "colour", "color", "safe"),
    ("W3", "maybe", "surely", "unsafe"),
    ("W4", "TODO", None, None),
]

findings = []
for row, line in enumerate(Path("notes.txt").read_text().splitlines(), 1):
    for code, old, new, safety in RULES:
        for match in re.finditer(old, line):
            place = {
                "location": {"row": row, "column": match.start() + 1},
                "end_location": {"row": row, "column": match.end() + 1},
            }
            fix = new and {"applicability": safety, "message": f"Write {new}", "edits": [{"content": new, **place}]}
            findings.append({"code": code, "message": f"Avoid {old}", "filename": "notes.txt", "fix": fix, **place})
print(json.dumps(findings))

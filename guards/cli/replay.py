"""`python -m guards replay`."""

import json
from argparse import Namespace

from guards.authoring.comparisons import compare_with_shortcuts


def run(options: Namespace) -> int:
    results = compare_with_shortcuts()
    if options.json:
        print(json.dumps(results))
        return 0
    for comparison, fields in results.items():
        print(comparison.replace("_", " ").capitalize())
        for name, value in fields.items():
            print(
                f"  {name.replace('_', ' '):<28}{value:>6,}"
                if isinstance(value, int)
                else f"  {name.replace('_', ' '):<28}{value}"
            )
    return 0

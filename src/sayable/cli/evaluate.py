"""`sayable evaluate`"""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from sayable.cli.options import (
    AddParser,
    add_command,
    add_model_options,
    add_phrasing_options,
    add_reading_options,
    phrasing_from,
    positive,
    reading_from,
    shortener_from,
)


def add_commands(add_parser: AddParser) -> None:
    parser = add_command(add_parser, "evaluate", run)
    add = parser.add_argument
    add("pairs", type=Path, metavar="PAIRS", help="a table with title and short_title columns")
    add("--json", action="store_true", help="print the report as JSON")
    add(
        "--misses",
        type=positive,
        default=10,
        metavar="N",
        help="worst misses to list (default: 10)",
    )
    add_reading_options(parser)
    add_phrasing_options(parser)
    add_model_options(parser)


def run(options: Namespace) -> None:
    """Score a model against titles whose short titles are known."""
    from sayable.evaluation.report import evaluate
    from sayable.tables.pairs import read_pairs

    pairs = read_pairs(options.pairs, reading_from(options), at_least=1)
    report = evaluate(shortener_from(options), pairs, phrasing_from(options), options.misses)
    if options.json:
        fields = asdict(report)
        print(json.dumps({**fields.pop("scores"), **fields}, ensure_ascii=False))
        return
    scores = report.scores
    figures = {
        "titles": f"{scores.titles:,}",
        "precision": f"{scores.precision:.4f}",
        "recall": f"{scores.recall:.4f}",
        "F1": f"{scores.f1:.4f}",
        "exact match": f"{scores.exact_match:.1%}",
        "empty outputs": f"{scores.empty:,}",
        **{f"{role} F1": f"{f1:.4f}" for role, f1 in report.role_f1.items()},
        "exact, surer half": f"{report.exact_match_of_surer_half:.1%}",
        "calibration error": f"{report.calibration_error:.4f}",
    }
    for name, figure in figures.items():
        print(f"{name:<18} {figure}")
    if report.worst_misses:
        print("\nworst misses")
    for miss in report.worst_misses:
        print(f"  {miss.title!r}\n    wanted {miss.wanted!r}, got {miss.got!r}")

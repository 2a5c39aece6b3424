"""The settings of the bundled model's recipe. Each was chosen on dev.tsv, within 2 cores' means."""

from dataclasses import dataclass

from sayable.training.table_tagger import TableSizes


@dataclass(frozen=True, kw_only=True)
class Plan:
    device: str = "cpu"
    recurrent_teachers: int = 3
    teacher_epochs: int = 6
    ensemble_share: float = 0.6
    """The share of real titles that more than one recurrent teacher reads."""
    transformer: str = "google-bert/bert-base-uncased"
    transformer_share: float = 0.2
    transformer_weight: float = 0.5
    remixes_per_title: float = 1.8
    bracketed_share: float = 0.03
    labelled_copies: int = 3
    student: TableSizes = TableSizes(
        width=32, hidden=48, depth=1, cell_dropout=0.1, product_weight=1.0
    )
    student_epochs: int = 3
    student_words: int = 70_000
    pair_rows: int = 1 << 17
    part_rows: int = 1 << 15

"""The settings of the bundled model's recipe. Each was chosen on dev.tsv, within 2 cores' means."""

from dataclasses import dataclass

from sayable.training.table_tagger import TableSizes


@dataclass(frozen=True, kw_only=True)
class Adviser:
    """A pre-trained transformer, which reads the plain titles that are most in doubt."""

    encoder: str
    share: float
    weight: float
    """How far it moves the labels of the teachers before it."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    device: str = "cpu"
    piece_vectors: str = "google-bert/bert-base-uncased"
    recurrent_teachers: int = 3
    teacher_epochs: int = 6
    ensemble_share: float = 0.6
    """The share of real titles that more than one recurrent teacher reads."""
    advisers: tuple[Adviser, ...] = (
        Adviser(encoder="sentence-transformers/all-MiniLM-L6-v2", share=0.5, weight=0.25),
        Adviser(encoder="google-bert/bert-base-uncased", share=0.14, weight=0.25),
    )
    graduate_epochs: int = 2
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

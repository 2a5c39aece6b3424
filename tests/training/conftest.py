import csv

import pytest
import torch

torch.set_num_threads(1)  # these networks are too small to gain from more


@pytest.fixture(scope="session")
def write_pairs(tmp_path_factory):
    def write(pairs):
        path = tmp_path_factory.mktemp("pairs") / "pairs.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("title", "short_title"), *pairs])
        return path

    return write


@pytest.fixture(scope="session")
def pairs_file(write_pairs, pairs):
    return write_pairs(pairs)


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory, titles):
    """Save a small, random transformer of a given family, with a tokenizer for the test titles."""
    import tokenizers
    import transformers

    def save(family, **sizes):
        folder = tmp_path_factory.mktemp(family)
        pieces = tokenizers.BertWordPieceTokenizer()
        pieces.train_from_iterator(titles, vocab_size=300, show_progress=False)
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=pieces._tokenizer, cls_token="[CLS]", sep_token="[SEP]"
        ).save_pretrained(folder)
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(family, vocab_size=300, **sizes)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return folder

    return save

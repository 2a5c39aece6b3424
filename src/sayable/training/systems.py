"""Finds the training that a recipe's name stands for."""

from sayable.errors import SayableError
from sayable.model.folder import BUNDLED, ModelFiles, read_folder
from sayable.training.job import Job
from sayable.training.recipes import PRETRAINED, RECIPES


def train(recipe: str | None, job: Job) -> ModelFiles:
    """Each kind of system is imported when used, since their libraries take seconds to load."""
    if recipe is None and job.start and job.start.settings.recipe == PRETRAINED:
        recipe = "cb3sa+pt"
    if recipe in RECIPES:
        from sayable.training.papers.systems import train_system

        return train_system(recipe, job)
    if job.queries or job.vectors or job.synthetic or job.kept_weight is not None:
        raise SayableError(
            "--queries, --vectors, --synthetic and --kept-weight are for the papers' recurrent "
            "recipes; name one with --recipe"
        )
    if recipe is None:
        from sayable.training.adaptation import adapt

        return adapt(job.start or read_folder(BUNDLED), job)
    if job.start or job.unlabelled:
        raise SayableError("a transformer takes neither --from nor --unlabelled; leave them out")
    from sayable.training.papers.baselines import train_transformer

    return train_transformer(recipe, job)

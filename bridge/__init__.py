"""Connects the engine to the networks. Everything but `read_questions` and `Settings` needs the neural extra.

data        files -> questions -> graphs -> tensors
modeling    the trainable models and their checkpoints
inference   predictions, evaluation and explanations
training    a training run
commands    the model commands of the CLI
align       the NLI model behind --align
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logicqa.bridge.data.dgl_export import to_dgl
    from logicqa.bridge.data.question_files import read_questions
    from logicqa.bridge.inference.evaluation import Evaluation, evaluate
    from logicqa.bridge.inference.predictions import Prediction
    from logicqa.bridge.inference.reasoner import Reasoner
    from logicqa.bridge.training.run import train
    from logicqa.bridge.training.settings import Settings

__all__ = ["Evaluation", "Prediction", "Reasoner", "Settings", "evaluate", "read_questions", "to_dgl", "train"]

# Imported on first use, so that importing this package loads no torch.
_MODULE_BY_NAME = {
    "Evaluation": "inference.evaluation",
    "Prediction": "inference.predictions",
    "Reasoner": "inference.reasoner",
    "Settings": "training.settings",
    "evaluate": "inference.evaluation",
    "read_questions": "data.question_files",
    "to_dgl": "data.dgl_export",
    "train": "training.run",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _MODULE_BY_NAME:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        try:
            return getattr(import_module(f"{__name__}.{_MODULE_BY_NAME[name]}"), name)
        except ModuleNotFoundError as error:
            error.add_note('This needs the neural extra: run  pip install ".[neural]"  in the logicqa directory.')
            raise

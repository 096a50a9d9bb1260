"""Tasks by name. Each is the `TASK` of the module of that name."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prosodic.recipe.tasks.task import Task

TASKS = ("sentence", "disfluency", "dialog-act", "topic", "overlap", "endpoint", "rescore")
TAGGED_TASKS = ("sentence", "disfluency", "dialog-act", "endpoint")


def find_task(name: str) -> "Task":
    task: Task = importlib.import_module(f"prosodic.recipe.tasks.{name.replace('-', '_')}").TASK
    return task

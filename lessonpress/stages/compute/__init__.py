"""The compute stage: run the scripts whose inputs changed, and cache their results."""

from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.runner import Runner

__all__ = ["Listener", "Runner"]

"""For testing programs that are built on Cueline, with no sleeps and no real engines."""

from cueline.testing.scripted import ScriptedEngine
from cueline.testing.stepper import ManualClock, Stepper

__all__ = ["ManualClock", "ScriptedEngine", "Stepper"]

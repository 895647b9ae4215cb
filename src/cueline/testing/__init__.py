"""For testing engines, and programs that are built on Cueline."""

from cueline.testing.conformance import EngineConformance
from cueline.testing.scripted import ScriptedEngine
from cueline.testing.stepper import ManualClock, Stepper

__all__ = ["EngineConformance", "ManualClock", "ScriptedEngine", "Stepper"]

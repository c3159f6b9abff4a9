"""Runs Aether models from Python, with their members as NumPy arrays.

model = aether.load("fall.aeth")
model["height"] = numpy.linspace(10, 20, 1000)
model.launch("step")
print(model["height"].min())
"""

from .errors import BusyError, CapacityError, CompileError, Error, FaultError, UnderflowWarning
from .model import Model, load

__all__ = ["BusyError", "CapacityError", "CompileError", "Error", "FaultError", "Model", "UnderflowWarning", "load"]

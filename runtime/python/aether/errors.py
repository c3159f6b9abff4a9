"""What can go wrong, as exceptions."""


class Error(Exception):
    """A failure of aethc or of the runtime. The model stays usable."""


class CompileError(Error):
    """aethc could not build the model. The message holds its diagnostics."""


class BusyError(Error):
    """The call would move a member that an array still shows."""


class CapacityError(Error):
    """Appended rows did not all fit. The launch has run, and the first rows are kept."""


class FaultError(Error):
    """A sample stopped. The attributes describe the lowest one that did."""

    kernel: str
    file: str
    line: int
    sample: int
    value: int


class UnderflowWarning(RuntimeWarning):
    """A band lost bits at the low end of its range. The launch is complete."""

"""An invented consultant's memory of 14 months: about 250 files, and 900 notes of spending."""

from evals.aged.pages import fill, fill_as_second_release

__all__ = ["fill", "fill_as_second_release"]

"""Turns a long product title into what a person would say."""

from sayable.errors import SayableError
from sayable.phrasing.analysis import Analysis
from sayable.shortener import Shortener, shorten

__all__ = ["Analysis", "SayableError", "Shortener", "shorten"]
__version__ = "0.1.0"

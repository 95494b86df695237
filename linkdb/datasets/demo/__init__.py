"""The demo: Blake's study on synthetic data."""

from linkdb.datasets.demo.study import demo

__all__ = ["demo"]

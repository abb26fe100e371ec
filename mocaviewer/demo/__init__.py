"""A small synthetic dataset in MoCA's layout, for trying the product without any download."""

from mocaviewer.demo.dataset import write_demo

__all__ = ["write_demo"]

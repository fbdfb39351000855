"""Results that are not frames, and yet can be given to options that take tables."""

from abc import ABC, abstractmethod


class Tabled(ABC):
    @abstractmethod
    def _tables_for(self, option: str) -> object:
        """What stands for it there: a frame or a file, or several."""

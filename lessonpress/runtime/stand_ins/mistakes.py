"""What the stand-ins raise."""


class Mistake(Exception):
    """Its arguments are what is wrong, then any hints."""

    def __str__(self) -> str:
        return "\n".join(filter(None, self.args))

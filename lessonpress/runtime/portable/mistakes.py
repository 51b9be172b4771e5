"""`model.problems.Mistake` for this package, which cannot import it. A build reports both alike."""


class Mistake(Exception):
    def __init__(self, message: str, hint: str = "", detail: str = "") -> None:
        super().__init__(message)
        self.message, self.hint, self.detail = message, hint, detail

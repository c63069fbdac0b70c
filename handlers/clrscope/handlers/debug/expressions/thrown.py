"""What an expression threw."""


class ThrownError(Exception):
    def __init__(self, type_name: str, message: str | None) -> None:
        super().__init__(f"{type_name}: {message}" if message else type_name)
        self.type = type_name
        self.message = message
